import pytest

from learners.models.holdout import holdout_rounds


@pytest.mark.parametrize("seed", range(5))
def test_no_answer_is_left_in_what_a_round_shows(instruments, seed):
    ontology = instruments.ontology
    for holdout in holdout_rounds(ontology, lambda text: "drum" in text, seed):
        rest, examples = holdout.remainder(ontology), holdout.examples(ontology)
        assert examples
        assert not set(holdout.concepts) & {*rest.names_of, *rest.definitions, *(end for e in rest.edges for end in e)}
        for example in examples:
            assert example.synonym not in rest.names
            for relation, targets in example.targets.items():
                assert targets <= rest.names_of.keys()
                assert not example.query.concept or not targets & rest.targets(example.query.concept, relation)
