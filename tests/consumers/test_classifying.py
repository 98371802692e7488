"""The ontological index, rules, examples and clusters."""

import json
import random
import subprocess
import sys

import pytest

from consumers.classification import clustering
from consumers.classification.ensemble import folds_of
from consumers.classification.index import DegreeLevel, Indexer
from consumers.classification.models import ModelKind
from consumers.classification.rule_tables import read_rules, rules_in
from consumers.classification.service import Classifier
from consumers.classification.texts import AnalysedText
from kg.documents.document import Document
from kg.documents.source import Source
from kg.errors import InputError
from kg.storage.journal.schemes import Scheme
from learners.synonyms import matching
from tests.consumers.clinic import RULES, by_examples, cases, table_of
from tests.support import EX, accept, edit
from tests.zoo import delimited, workbook


def batch(classifier, *texts):
    return classifier.batch([AnalysedText.of(Document(str(number), text)) for number, text in enumerate(texts)])


def degrees(workspace, text):
    classifier = Classifier(workspace)
    return {one["iri"].removeprefix(EX): one for one in classifier.index(batch(classifier, text))[0]}


def by_rules(workspace, rules=RULES):
    return Scheme("", rules=rules_in(rules, ".csv", workspace.concepts))


def test_a_degree_is_the_share_of_the_documents_weight_in_the_concepts_context(clinic):
    found = {name: (one["degree"], one["mention"]) for name, one in degrees(clinic, "Angina.").items()}
    assert found == {"Angina": (1, "Angina"), "Heart": (0.949, "Angina"), "Stent": (0.548, None)}
    assert degrees(clinic, "A strut.")["Stent"]["mention"] == "strut"
    assert degrees(clinic, "Angina came on a wet Monday.")["Angina"]["degree"] == round((4 / (4 + 3 / 4)) ** 0.5, 3)
    by_definition = degrees(clinic, "The cardiac rhythm.")
    assert [(name, one["degree"], one["mention"]) for name, one in by_definition.items()] == [("Heart", 0.5, None)]


def test_a_concept_weighs_the_same_by_any_name(clinic):
    one, other = (degrees(clinic, f"He had {name} at dawn.") for name in ("an infarction", "heart attacks"))
    assert {name: own["degree"] for name, own in one.items()} == {name: own["degree"] for name, own in other.items()}


def test_degrees_lie_from_0_to_1_and_mentions_where_they_are_said_to(clinic):
    chance, indexer = random.Random(0), Indexer(clinic)
    words = "angina stent heart attack disease skin acne the rhythm 心脏 . \n\n 12 https://x.example/acne".split(" ")
    for _ in range(200):
        text = AnalysedText.of(Document("", " ".join(chance.choices(words, k=chance.randint(0, 300)))))
        for _, degree, start, end in indexer.index(text.text).tolist():
            assert 0 <= degree <= 1 and (not end or clinic.annotate(text.text[start:end]))
        assert "".join("".join(text.text[slice(*span)] for span in text.passages).split()) == "".join(text.text.split())


def test_the_levels_are_the_papers():
    assert [DegreeLevel.of(degree) for degree in (0, 0.499, 0.5, 0.699, 0.7, 1)] == ["Low"] * 2 + ["Middle"] * 2 + [
        "High"
    ] * 2


def test_a_class_scores_its_pairs_that_hold_and_says_which(clinic):
    classifier = Classifier(clinic)
    texts = ["It was Monday. Angina led to a stent. Angina and acne stayed.", "Cardiac rhythm.", "Some acne."]
    first, second, third = classifier.classify(batch(classifier, *texts), by_rules(clinic))
    assert (first["class"], first["scores"]) == ("cardiology", {"cardiology": 2, "dermatology": 1})
    assert [(one["label"], one["mention"]) for one in first["concepts"]] == [
        ("heart disease", "Angina"),
        ("stent", "stent"),
    ]
    assert [(one["start"], one["text"]) for one in first["passages"]] == [(15, "Angina led to a stent.")]
    assert (second["class"], second["concepts"], third["class"]) == (None, [], "dermatology")
    low = by_rules(clinic, "class,concept,level\nmild,acne,Low\n")
    assert [one["class"] for one in classifier.classify(batch(classifier, *texts), low)] == ["mild", None, None]


@pytest.mark.parametrize("basis", ["rules", ModelKind.INDEX, ModelKind.COMBINED])
def test_an_accepted_synonym_changes_the_next_answer(clinic, basis):
    classifier, scheme = Classifier(clinic), by_rules(clinic) if basis == "rules" else by_examples(basis)
    [before] = classifier.classify(batch(classifier, "Patient 7 came in. We found quorble."), scheme)
    accept(clinic, ("eczema", "synonym", "quorble"))
    [after] = classifier.classify(batch(classifier, "Patient 7 came in. We found quorble."), scheme)
    assert (before["concepts"], after["class"], after["concepts"][0]["mention"]) == ([], "dermatology", "quorble")


def test_a_rule_follows_a_merge_and_refuses_a_retired_concept(clinic):
    classifier, scheme = Classifier(clinic), by_rules(clinic, "class,concept,level\nspots,acne,High\n")
    edit(clinic, "merge", "acne", "eczema")
    assert classifier.classify(batch(classifier, "Eczema."), scheme)[0]["class"] == "spots"
    edit(clinic, "retire", "eczema")
    with pytest.raises(InputError, match="retired"):
        classifier.classify(batch(classifier, "Eczema."), scheme)


ROWS = [["class", "concept", "level"], ["cardiology", "heart disease", "High, Middle"], ["dermatology", "acne", "Low"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited([["My rules"], [], *ROWS], ";").encode("utf-16")),
        (
            "a.tsv",
            b"Degree\tConcept\tCategory\nHIGH\t:Heart\tcardiology\nmedium\tHeart Disease\t\nlow\tacne\tdermatology",
        ),
        ("a.xlsx", workbook(ROWS)),
    ],
)
def test_rules_are_read_as_people_write_them(clinic, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_rules(tmp_path / name, clinic.concepts) == (
        ("cardiology", EX + "Heart", "High Middle"),
        ("dermatology", EX + "Acne", "Low"),
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (
            "class,concept,level\na,acne,High\na,eczma,High",
            "line 3: No concept is called “eczma”. Did you mean “eczema”?",
        ),
        ("class,concept,level\na,acne,0.7", "line 2: “0.7” is no level"),
        ("class,concept,level\n,acne,High", "needs a class"),
        ("class,concept,level\n", "no rule"),
        ("a,acne,High", "table of class, concept and level"),
    ],
)
def test_a_bad_rule_is_an_error_that_says_where(cli, clinic, tmp_path, rows, words):
    (tmp_path / "rules.csv").write_text(rows), (tmp_path / "a.txt").write_text("Acne.")
    result = cli("classify", "a.txt", "--rules", "rules.csv", "-w", clinic.path)
    assert (result.exit_code, words in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize("model", ModelKind)
def test_each_model_learns_explains_and_leaves_a_stranger_unassigned(clinic, model):
    classifier, (labels, texts) = Classifier(clinic), zip(*cases(10, seed=1), strict=True)
    stranger = "Central banks raised interest rates sharply."
    *answers, last = classifier.classify(batch(classifier, *texts, stranger), by_examples(model))
    assert (tuple(one["class"] for one in answers), last["class"], last["passages"]) == (labels, None, [])
    assert all(one["concepts"][0]["mention"] in one["passages"][0]["text"] for one in answers)
    again = Classifier(clinic)  # which loads the model that the first one kept
    assert again.classify(batch(again, *texts), by_examples(model)) == answers


def test_the_deciding_passage_is_the_one_about_the_class(clinic):
    classifier, filler = Classifier(clinic), "We came in on foot that day. " * 40
    text = filler + "The itching rash needed a cream and an ointment. " + filler
    [answer] = classifier.classify(batch(classifier, text), by_examples(ModelKind.TFIDF))
    assert answer["class"] == "dermatology" and "itching rash" in answer["passages"][0]["text"]


def test_one_example_of_each_class_is_enough(clinic):
    classifier = Classifier(clinic)
    assert classifier.define(by_examples(ModelKind.COMBINED, 2)) is None
    answers = classifier.classify(batch(classifier, "Angina in the chest.", "Acne and a rash."), classifier.scheme())
    assert [one["class"] for one in answers] == ["cardiology", "dermatology"]


def test_copies_share_a_fold():
    folds = folds_of([f"text {n}" for n in range(50)] + [f"TEXT {n}! http://t.example/{n}" for n in range(50)], 5)
    assert list(folds[:50]) == list(folds[50:]) and list(folds).count(0) == 20


def test_an_archive_is_classified_again_without_being_read_or_indexed_again(cli, clinic, tmp_path, monkeypatch):
    def classes(*paths):
        result = cli("classify", *paths, "--rules", "rules.csv", "--json", "-w", clinic.path)
        return [one["class"] for one in json.loads(result.stdout)]

    (tmp_path / "rules.csv").write_text(RULES), (tmp_path / "a.csv").write_text("text\nAcne.\nAcne.\nA quorble.\n")
    assert classes("a.csv") == ["dermatology", "dermatology", None]
    with monkeypatch.context() as patch:
        patch.delattr(Source, "documents"), patch.delattr(Indexer, "index")
        assert classes("a.csv") == classes() == ["dermatology", "dermatology", None]
    (tmp_path / "a.csv").write_text("text\nA quorble.\n")
    assert classes("a.csv") == [None]
    (tmp_path / "a.csv").unlink(), accept(clinic, ("angina", "synonym", "quorble"))
    assert (classes(), len(clinic.library)) == (["cardiology"], 0)
    assert "forgotten: 1" in cli("classify", "forget", "-w", clinic.path).stdout
    assert b"quorble" not in b"".join(file.read_bytes() for file in clinic.cache.glob("archive.*"))


def test_examples_come_from_tables_lines_or_folders_and_give_readable_rules(cli, clinic, tmp_path):
    def run(*words):
        return cli("classify", *words, "-w", clinic.path)

    (tmp_path / "a.csv").write_text(table_of(40))
    lines = (
        json.dumps({"Kind": label.upper() if n > 1 else label, "text": text})
        for n, (label, text) in enumerate(cases(40))
    )
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    for number, (label, text) in enumerate(cases(40)):
        (tmp_path / "folders" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "folders" / label / f"{number}.md").write_text(text)
    for source in (["a.csv"], ["a.jsonl", "--label-column", "kind"], ["folders"]):
        rules = json.loads(run("rules", "--examples", *source, "--json").stdout)
        assert [(one["class"], one["name"]) for one in rules] == [
            ("cardiology", "heart disease"),
            ("dermatology", "skin disease"),
        ]
    assert "are: Kind, text. Name it with --label-column." in run("rules", "--examples", "a.jsonl").stderr
    run("rules", "--examples", "a.csv", "--output", "rules.xlsx")
    (tmp_path / "=1+1.txt").write_text("Eczema.")
    run("=1+1.txt", "--rules", "rules.xlsx", "--output", "out.csv")
    row = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1]
    assert row == '\'=1+1.txt,dermatology,1,"skin disease (High, 0.95)",Eczema.'


def test_a_scheme_is_stored_and_its_examples_are_not_lost_by_a_slip(cli, clinic, tmp_path):
    def run(*words):
        return cli("classify", *words, "-w", clinic.path)

    (tmp_path / "a.csv").write_text(table_of(40)), (tmp_path / "b.csv").write_text(RULES)
    assert "No classes are defined" in run("a.csv").stderr
    defined = json.loads(run("define", "--examples", "a.csv", "--model", "TFIDF", "--json").stdout)
    assert (defined["name"], defined["examples"], defined["accuracy"]) == ("a", 40, 1)
    classifier = Classifier(clinic)
    assert classifier.add_example(classifier.scheme(), "A zorp.", "Dermatology ", "by hand") == "dermatology"
    assert "would remove: 1" in run("define", "--examples", "a.csv").stderr
    run("define", "--rules", "b.csv")
    assert "Say which scheme is meant: a, b" in run("a.csv").stderr
    assert "cardiology: 20, dermatology: 20" in run("a.csv", "--scheme", "A").stderr
    assert "unassigned: 40" in run("a.csv", "--scheme", "b", "--min-score", "2").stderr
    assert [one["name"] for one in json.loads(run("schemes", "--remove", "a", "--json").stdout)] == ["b"]


def test_clusters_are_found_counted_and_named(cli, clinic, tmp_path):
    texts = [f"{name} on day {day}" for name in ("angina", "infarction", "acne", "eczema") for day in range(3)]
    (tmp_path / "a.csv").write_text("text\n" + "\n".join([*texts[:-1], "nothing here"]))
    found = json.loads(cli("cluster", "a.csv", "--clusters", "2", "--without-abi", "--json", "-w", clinic.path).stdout)
    assert [(one["name"].split(",")[0], len(one["documents"])) for one in found["clusters"]] == [
        ("heart disease", 6),
        ("skin disease", 5),
    ]
    assert found["unassigned"] == ["a.csv, row 13"]
    assert cli("cluster", "--output", "out.tsv", "-w", clinic.path).stdout.count(" (") == 5  # four, and the rest
    assert len((tmp_path / "out.tsv").read_text().splitlines()) == 13
    assert "at least 20 documents" in cli("cluster", "--clusters", "20", "-w", clinic.path).stderr


@pytest.mark.parametrize("texts", [["acne", "acne"], ["acne", "angina"], ["a", "b"], ["acne", "b", "acne", "stent"]])
def test_tiny_collections_are_clustered_whole(clinic, texts):
    found = clustering.cluster(clinic, batch(Classifier(clinic), *texts), merge=False)
    placed = [name for one in found["clusters"] for name in one["documents"]]
    assert sorted(placed + found["unassigned"]) == list(map(str, range(len(texts))))


def test_abi_merges_a_name_that_the_ontology_lacks(example, monkeypatch):
    monkeypatch.setattr(matching, "MIN_PROBABILITY", 0.15)  # with so few synonyms to learn from, ABI is seldom sure
    texts = ["It is a glockenspiel.", "It is a glockenspeil.", "It is a trumpet.", "It is the trumpet."]
    documents = batch(Classifier(example), *texts)
    plain, merged = (clustering.cluster(example, documents, 2, merge=merge) for merge in (False, True))
    assert ("glockenspeil", "glockenspiel") in [(one["text"], one["label"].lower()) for one in merged["merged"]]
    groups = [sorted(sorted(one["documents"]) for one in found["clusters"]) for found in (plain, merged)]
    assert groups[0] != groups[1] == [["0", "1"], ["2", "3"]]


def test_rules_and_clusters_wait_for_no_torch():
    modules = "consumers.classification.defining, consumers.classification.clustering"
    code = f"import sys, {modules}; print({{'torch', 'spacy'}} & {{*sys.modules}})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "set()\n"
