"""Holding out part of an ontology, to predict it from the rest. Training and evaluation both work this way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

from kg.lookup.annotation.words import FUNCTION_WORDS
from kg.model.concept import IS_A, RELATED_TO, SYNONYM, Edge, Name
from learners.features.similarity import TermQuery
from learners.names import key_of
from learners.ontology import RELATIONS, OntologyView, relation_type

T = TypeVar("T")
_SHARE = 0.17  # that one round holds out
_MAX_ROUNDS = 8
_CONCEPTS_IN_ALL = 3000
_MAX_CONCEPTS, _MAX_SYNONYMS, _MAX_EDGES = 2000, 1500, 400  # in a round


class RejectedPair(NamedTuple):
    """A curator's verdict that a term or a concept does not belong with a target concept."""

    text: str | None  # of the term
    subject: str | None  # or else the concept
    target: str
    as_synonym: bool  # or else by an edge


@dataclass(frozen=True)
class TrainingExample:
    """A query with its right answers, as far as they are known."""

    query: TermQuery
    targets: Mapping[str, set[str]] = field(default_factory=dict)  # of a concept, for each of RELATIONS
    synonym: Name | None = None
    is_negative: bool = False  # no synonym, and not known to be a concept
    by_other_name: bool = False  # than the label of the held-out concept
    rejected: RejectedPair | None = None  # which is then all that is known
    meaning: str | None = None  # the concept that a held-out label or synonym names

    @property
    def is_new_concept(self) -> bool:
        return not (self.synonym or self.query.concept or self.rejected or self.is_negative)

    def has_labels_for(self, relation: str) -> bool:
        """Whether all its answers for SYNONYM, or for one of RELATIONS, are known."""
        return not self.query.concept if relation == SYNONYM else self.is_new_concept

    def answers(self, relation: str) -> set[str]:
        return {self.synonym.concept} if self.synonym and relation == SYNONYM else self.targets.get(relation, set())


@dataclass(frozen=True)
class Holdout:
    """The concepts, synonyms and edges that are removed for one round of training or evaluation."""

    concepts: Sequence[str] = ()
    synonyms: Sequence[Name] = ()
    edges: Sequence[Edge] = ()

    def remainder(self, ontology: OntologyView) -> OntologyView:
        return ontology.without(self.concepts, self.synonyms, self.edges)

    def examples(
        self, ontology: OntologyView, is_wanted: Callable[[Name], bool] = lambda _: False
    ) -> list[TrainingExample]:
        """A concept gives one for its label, and one for each of its synonyms that `is_wanted`."""
        removed, examples = set(self.concepts), []
        for iri in self.concepts:
            label, *synonyms = ontology.names_of[iri]
            targets = {relation: ontology.targets(iri, relation) - removed for relation in RELATIONS}
            examples.append(TrainingExample(TermQuery(label.text), targets, meaning=iri))
            examples += [
                TrainingExample(TermQuery(n.text), targets, by_other_name=True, meaning=iri)
                for n in filter(is_wanted, synonyms)
            ]
        examples += [
            TrainingExample(TermQuery(name.text), synonym=name, meaning=name.concept)
            for name in self.synonyms
            if name.concept not in removed
        ]
        missing: dict[str, dict[str, set[str]]] = {}
        for subject, relation, target in self.edges:
            if removed.isdisjoint((subject, target)):
                for one, other in [(subject, target), (target, subject)][: 1 + (relation == RELATED_TO)]:
                    missing.setdefault(one, {}).setdefault(relation_type(relation), set()).add(other)
        return examples + [
            TrainingExample(TermQuery(ontology.label(iri), iri), targets) for iri, targets in missing.items()
        ]


def holdout_rounds(ontology: OntologyView, is_in_use: Callable[[str], bool], seed: int) -> Iterator[Holdout]:
    """Rounds that each hold out a small share, so that the remainder is much like the whole.

    Only leaves are held out: the children of any other concept would give its place away.
    """
    rng = Random(seed)
    rounds = max(2, min(_MAX_ROUNDS, round(_CONCEPTS_IN_ALL / (_SHARE * len(ontology.names_of)))))
    edges = [edge for edge in ontology.edges if edge.relation != IS_A]
    further_parents = [e for e in ontology.edges if e.relation == IS_A and len(ontology.targets(e.subject, IS_A)) > 1]

    def is_named_in_documents(iri: str) -> bool:
        return any(is_in_use(name.text) for name in ontology.names_of[iri])

    samples = zip(
        _sample_rounds(ontology.leaves, is_named_in_documents, rounds, _MAX_CONCEPTS, rng),
        _sample_rounds(ontology.synonyms, lambda name: is_in_use(name.text), rounds, _MAX_SYNONYMS, rng),
        _sample_rounds(edges, lambda _: False, rounds, _MAX_EDGES, rng),
        _sample_rounds(further_parents, lambda _: False, rounds, _MAX_EDGES // 2, rng),
        strict=True,
    )
    for some_concepts, synonyms, some_edges, parents in samples:
        yield Holdout(some_concepts, synonyms, [*some_edges, *{edge.subject: edge for edge in parents}.values()])


def fragments(ontology: OntologyView, count: int, rng: Random) -> list[TrainingExample]:
    """Parts of names that name nothing themselves: "bass" of "bass drum"."""
    keys, found = {"", *(key_of(name.text) for name in ontology.names)}, []
    for name in rng.sample(ontology.names, min(len(ontology.names), 2 * count)):
        words = name.text.split()
        size = rng.randint(1, max(1, min(3, len(words) - 1)))
        part = words[:size] if rng.random() < 0.5 else words[-size:]
        if key_of(" ".join(part)) not in keys and FUNCTION_WORDS.isdisjoint(map(str.lower, part)):
            found.append(" ".join(part))
    return [TrainingExample(TermQuery(text), is_negative=True) for text in list(dict.fromkeys(found))[:count]]


def _sample_rounds(
    items: Sequence[T], is_preferred: Callable[[T], bool], rounds: int, limit: int, rng: Random
) -> list[list[T]]:
    """No item comes again before all have had their turn. Preferred items come more often."""
    samples: list[list[T]] = [[] for _ in range(rounds)]
    for preferred in (True, False):
        pool = [item for item in items if is_preferred(item) == preferred]
        size = min(
            round(len(pool) * (max(2 * _SHARE, 1 / rounds) if preferred else _SHARE) + 0.49), limit // (1 + preferred)
        )
        remaining: list[T] = []
        for sample in samples:
            if len(remaining) < size:
                remaining = rng.sample(pool, len(pool))
            sample += [remaining.pop() for _ in range(min(size, limit - len(sample)))]
    return samples
