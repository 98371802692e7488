import numpy as np
import pytest

from kg.model.concept import IS_A, PART_OF, Edge, Name
from learners.features.heads import HeadWords
from learners.features.index import OntologyIndex
from learners.features.similarity import Similarities, TermQuery
from learners.ontology import OntologyView
from learners.relations.features import relation_pairs
from learners.synonyms.features import synonym_pairs


def test_substitutions_count_the_names_that_differ_in_one_word(encoder):
    names = {
        "a": ["alto sax", "alto saxophone"],
        "b": ["tenor sax", "tenor saxophone"],
        "c": ["saxophone"],
    }
    listed = [Name(iri, text, "en", "exact" if n else "label") for iri in names for n, text in enumerate(names[iri])]
    index = OntologyIndex(OntologyView.normalised(listed, [Edge("a", IS_A, "c"), Edge("b", IS_A, "c")], {}), encoder)

    def count(table, going, coming):
        numbers = index.vocabulary.numbers
        return round(np.expm1(index.substitutions[table][numbers[going], numbers[coming]]))

    assert count("same pairs", "sax", "saxophone") == 2
    assert count("other pairs", "alto", "tenor") == 1  # two concepts, however many names they have
    assert count("same pairs", "alto", "tenor") == 0
    assert (count("parent pairs", "alto", ""), count("parent pairs", "", "alto")) == (1, 0)


def test_heads_tell_what_a_term_is_a_kind_of():
    kinds = {
        "drum": [f"{word} drum" for word in "bass snare tom frame slit steel talking goblet".split()],
        "bass drum": ["kick drum"],
        "idiophone": ["gong", "bell", "rattle"],
    }
    labels = {*kinds, *(child for children in kinds.values() for child in children)}
    edges = [Edge(child, IS_A, parent) for parent, children in kinds.items() for child in children]
    ontology = OntologyView.normalised([Name(label, label, "en", "label") for label in labels], edges, {})
    heads = HeadWords(ontology)
    endings = {"marching bass drums": "bass drum", "semi-bass drum": "drum", "rim of a drum": None, "drum": None}
    assert {text: heads.suffix_concept(text) for text in endings} == endings
    assert heads.of_children("drum").most_common(1)[0][0] == "drum"
    assert heads.reliability > 0.8


@pytest.mark.parametrize("pairs_of", [relation_pairs, synonym_pairs])
def test_a_term_has_the_same_features_in_any_batch(instruments, pairs_of):
    odd = ["", "the", "C++", "三味線", "a very long name of a drum that goes on and on and on for ever and a day"]
    alone = pairs_of(Similarities(instruments, [TermQuery("bass flute")]))
    among = pairs_of(Similarities(instruments, [TermQuery(text) for text in (*odd, "bass flute")]))
    assert np.isfinite(among.features).all()
    best = alone.concepts[0, 0]
    place = list(among.concepts[-1]).index(best)
    assert alone.features[0, 0] == pytest.approx(among.features[-1, place], abs=0.05)


def test_a_concept_is_not_offered_what_it_is_linked_to(instruments):
    ontology = instruments.ontology
    part = next(edge.subject for edge in ontology.edges if edge.relation == PART_OF)
    pairs = relation_pairs(Similarities(instruments, [TermQuery(ontology.label(part), part)]))
    offered = set(pairs.concepts[0][pairs.usable[0]])
    assert len(offered) > 20
    assert not offered & {part, *instruments.graph.above(part), *ontology.targets(part, PART_OF)}
