import json

import pytest

from kg.errors import FileError
from kg.model.concept import Name
from learners.features.index import OntologyIndex
from learners.ontology import OntologyView
from learners.pipeline import Pipeline
from learners.synonyms.labelled_pairs import read_examples
from learners.synonyms.matching import duplicates


def test_duplicates_are_found_and_siblings_are_not(example, encoder, cli):
    assert json.loads(cli("duplicates", "-w", example.path, "--json").stdout) == []
    pipeline = Pipeline.of(example)
    ontology, learner = pipeline.ontology, pipeline.predictor()._models.synonyms
    twins = [Name("x:1", "drum, snare", "en", "label"), Name("x:2", "soprano sax", "en", "label")]
    index = OntologyIndex(
        OntologyView.normalised([*ontology.names, *twins], ontology.edges, ontology.definitions), encoder
    )
    found = {(index.ontology.label(pair.one), pair.other) for pair in duplicates(index, learner)}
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
