"""Taking part of an ontology away, to ask for it back. Training and evaluation both work this way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import TypeVar

from kg.lookup.annotation.words import FUNCTION_WORDS
from kg.model.concept import IS_A, RELATED_TO, SYNONYM, Edge, Name
from kg.model.proposal import Claim
from learners.features.similarity import Query
from learners.names import key_of
from learners.ontology import RELATIONS, Ontology, broadly

T = TypeVar("T")
_SHARE = 0.17  # that one round hides
_MOST_ROUNDS = 8
_CONCEPTS_IN_ALL = 3000
_MOST_CONCEPTS, _MOST_SYNONYMS, _MOST_EDGES = 2000, 1500, 400  # in a round


@dataclass(frozen=True)
class Question:
    query: Query
    targets: Mapping[str, set[str]] = field(default_factory=dict)  # of a concept, for each of RELATIONS
    synonym: Name | None = None
    is_stray: bool = False  # no synonym, and not known to be a concept
    by_other_name: bool = False  # than the label of the hidden concept
    refused: Claim | None = None  # by a curator, which is all that is known

    @property
    def is_new_concept(self) -> bool:
        return not (self.synonym or self.query.concept or self.refused or self.is_stray)

    def bears_on(self, relation: str) -> bool:
        """Whether all its answers for SYNONYM, or for one of RELATIONS, are known."""
        return not self.query.concept if relation == SYNONYM else self.is_new_concept

    def answers(self, relation: str) -> set[str]:
        return {self.synonym.concept} if self.synonym and relation == SYNONYM else self.targets.get(relation, set())


@dataclass(frozen=True)
class Hidden:
    concepts: Sequence[str] = ()
    synonyms: Sequence[Name] = ()
    edges: Sequence[Edge] = ()

    def rest_of(self, ontology: Ontology) -> Ontology:
        return ontology.without(self.concepts, self.synonyms, self.edges)

    def questions(self, ontology: Ontology, also_asked: Callable[[Name], bool] = lambda _: False) -> list[Question]:
        """A concept is asked for by its label, and by those of its synonyms that are `also_asked`."""
        gone, questions = set(self.concepts), []
        for iri in self.concepts:
            label, *synonyms = ontology.names_of[iri]
            targets = {relation: ontology.targets(iri, relation) - gone for relation in RELATIONS}
            questions.append(Question(Query(label.text), targets))
            questions += [Question(Query(n.text), targets, by_other_name=True) for n in filter(also_asked, synonyms)]
        questions += [Question(Query(name.text), synonym=name) for name in self.synonyms if name.concept not in gone]
        lacking: dict[str, dict[str, set[str]]] = {}
        for subject, relation, target in self.edges:
            if gone.isdisjoint((subject, target)):
                for one, other in [(subject, target), (target, subject)][: 1 + (relation == RELATED_TO)]:
                    lacking.setdefault(one, {}).setdefault(broadly(relation), set()).add(other)
        return questions + [Question(Query(ontology.label(iri), iri), targets) for iri, targets in lacking.items()]


def rehearsals(ontology: Ontology, is_in_use: Callable[[str], bool], seed: int) -> Iterator[Hidden]:
    """Rounds that each hide a small share, so that what is left is much like the whole.

    Only leaves are hidden: the children of any other concept would give its place away.
    """
    rng = Random(seed)
    rounds = max(2, min(_MOST_ROUNDS, round(_CONCEPTS_IN_ALL / (_SHARE * len(ontology.names_of)))))
    edges = [edge for edge in ontology.edges if edge.relation != IS_A]
    further_parents = [e for e in ontology.edges if e.relation == IS_A and len(ontology.targets(e.subject, IS_A)) > 1]

    def is_named_in_documents(iri: str) -> bool:
        return any(is_in_use(name.text) for name in ontology.names_of[iri])

    hands = zip(
        _deal(ontology.leaves, is_named_in_documents, rounds, _MOST_CONCEPTS, rng),
        _deal(ontology.synonyms, lambda name: is_in_use(name.text), rounds, _MOST_SYNONYMS, rng),
        _deal(edges, lambda _: False, rounds, _MOST_EDGES, rng),
        _deal(further_parents, lambda _: False, rounds, _MOST_EDGES // 2, rng),
        strict=True,
    )
    for some_concepts, synonyms, some_edges, parents in hands:
        yield Hidden(some_concepts, synonyms, [*some_edges, *{edge.subject: edge for edge in parents}.values()])


def fragments(ontology: Ontology, count: int, rng: Random) -> list[Question]:
    """Parts of names that name nothing themselves: "bass" of "bass drum"."""
    keys, found = {"", *(key_of(name.text) for name in ontology.names)}, []
    for name in rng.sample(ontology.names, min(len(ontology.names), 2 * count)):
        words = name.text.split()
        size = rng.randint(1, max(1, min(3, len(words) - 1)))
        part = words[:size] if rng.random() < 0.5 else words[-size:]
        if key_of(" ".join(part)) not in keys and FUNCTION_WORDS.isdisjoint(map(str.lower, part)):
            found.append(" ".join(part))
    return [Question(Query(text), is_stray=True) for text in list(dict.fromkeys(found))[:count]]


def _deal(items: Sequence[T], is_wanted: Callable[[T], bool], rounds: int, most: int, rng: Random) -> list[list[T]]:
    """No item comes again before all have had their turn. Those that are wanted come more often."""
    hands: list[list[T]] = [[] for _ in range(rounds)]
    for wanted in (True, False):
        pool = [item for item in items if is_wanted(item) == wanted]
        size = min(round(len(pool) * (max(2 * _SHARE, 1 / rounds) if wanted else _SHARE) + 0.49), most // (1 + wanted))
        deck: list[T] = []
        for hand in hands:
            if len(deck) < size:
                deck = rng.sample(pool, len(pool))
            hand += [deck.pop() for _ in range(min(size, most - len(hand)))]
    return hands
