import json
from pathlib import Path

import pytest

from kg.errors import FileError
from kg.model.concept import Name
from kg.model.proposal import Kind
from learners.features.index import Lexicon
from learners.ontology import Ontology
from learners.pipeline import Study
from learners.synonyms.labelled_pairs import read_examples
from learners.synonyms.matching import duplicates

OTHER = """format-version: 1.2
ontology: band
""" + "".join(
    f"\n[Term]\nid: BAND:{number}\nname: {name}\n"
    for number, name in enumerate(["Violins", "drum, snare", "soprano sax", "left-handed violin", "music stand"])
)


def test_align_maps_equal_and_synonymous_names_and_nothing_else(example, cli, brief_training):
    Path("band.obo").write_text(OTHER)
    result = json.loads(cli("align", "band.obo", "-w", example.path, "--json").stdout)
    found = {
        p.claim.object_label: example.concepts.label(p.claim.subject) for p in example.queue.find(kind=Kind.MAPPING)
    }
    assert found == {"Violins": "violin", "drum, snare": "snare drum", "soprano sax": "soprano saxophone"}
    assert result["proposals"] == 3


def test_an_ontology_is_not_aligned_with_itself(zoo, cli):
    result = cli("align", zoo.source_path, "-w", zoo.path)
    assert (result.exit_code, "no concepts of its own" in result.stderr) == (2, True)


def test_duplicates_are_found_and_siblings_are_not(example, encoder, cli):
    assert json.loads(cli("duplicates", "-w", example.path, "--json").stdout) == []
    models = Study.of(example).models()[0]
    ontology = models.lexicon.ontology
    twins = [Name("x:1", "drum, snare", "en", "label"), Name("x:2", "soprano sax", "en", "label")]
    lexicon = Lexicon(Ontology.tidied([*ontology.names, *twins], ontology.edges, ontology.definitions), encoder)
    found = {(lexicon.ontology.label(pair.one), pair.other) for pair in duplicates(lexicon, models.synonyms)}
    assert found == {("snare drum", "x:1"), ("soprano saxophone", "x:2")}


def test_compare_scores_a_synonym_above_a_sibling(example, cli):
    def score(*texts):
        return json.loads(cli("compare", *texts, "-w", example.path, "--json").stdout)["score"]

    assert score("bass sax", "bass saxophone") > 0.5 > score("bass flute", "bass saxophone")


def test_labelled_pairs_are_read_as_spreadsheets_save_them(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("My pairs\n\nFirst;Second;Same\nIt rains;Rain falls;Yes\n;;\nIt rains;It snows;0\n")
    assert read_examples(path) == {("It rains", "Rain falls"): True, ("It rains", "It snows"): False}
    path.write_text("first,second,same\na,b,perhaps\n")
    with pytest.raises(FileError, match="row 2"):
        read_examples(path)


@pytest.mark.parametrize("mark", ["-1", "-1.0", ".1"])
def test_another_number_is_not_taken_for_a_1(tmp_path, mark):
    (path := tmp_path / "pairs.csv").write_text(f"first,second,same\na,b,1.0\na,c,{mark}\n")
    with pytest.raises(FileError, match=f"row 3: “{mark}” is neither yes nor no"):
        read_examples(path)
