"""The edges that documents suggest, with the signals of whether each holds."""

import re
from collections.abc import Iterator, Mapping
from math import log, log1p
from typing import NamedTuple

from kg.lookup.annotation.words import FUNCTION_WORDS, is_acronym, stems
from kg.model.concept import IS_A, PART_OF, SYNONYM, Edge
from learners.extraction.corpus import Corpus, Support
from learners.extraction.mention_pairs import MentionPairs, PairInText
from learners.features.index import OntologyIndex
from learners.ml.arrays import row_of
from learners.models.distant import Pair
from learners.models.placement import Placement
from learners.names import bag_of, head_of, key_of, words_of
from learners.ontology import RELATIONS, relation_type
from learners.worth.model import Signals, log_odds

_MIN_DISTANT, _MIN_BY_GRAPH = 0.2, 0.15
_PLAIN = {PART_OF: "(?:a )?part of", IS_A: "(?:a )?(?:kind|type) of(?: an?)?"}
_ROOT_LETTERS, _LONGEST_CLAUSE = 6, 9  # that "innervates" and "innervated" share; words from subject to object


class SuggestedEdge(NamedTuple):
    """An edge whose subject may be the key of a new term, with what speaks for it."""

    edge: Edge
    distant: float | None  # by distant supervision, if that could learn the relation
    by_graph: float
    stated: Support | None  # by the sentence classifier
    named: int  # sentences that join the two by the relation's own name
    together: PairInText | None

    @property
    def is_said(self) -> bool:
        """Whether a sentence more likely than not states it."""
        return bool(self.named or (self.stated and self.stated.probability >= 1 / 2))

    @property
    def is_plain(self) -> bool:
        """Whether a sentence says it in so many words, with nothing else."""
        wordings = self.together.wordings if self.together else ()
        plain = _PLAIN.get(self.edge.relation, "$^")
        return any(
            re.fullmatch(rf"(?:\^|[Tt]he|[Aa]n?) S (?:is|are) {plain} O \W", " ".join(words)) for words in wordings
        )

    @property
    def promise(self) -> float:
        return (
            (self.distant or 0)
            + self.by_graph
            + (self.stated.probability if self.stated else 0)
            + min(self.named, 1) / 2
        )


def suggested_edges(
    found: MentionPairs,
    distant: Mapping[Pair, Mapping[str, float]],
    placements: Mapping[str, Placement],
    corpus: Corpus,
    names: Mapping[str, str],
) -> Iterator[SuggestedEdge]:
    """`placements` are those of the concepts, and `names` those of the ontology's own relations."""
    roots = {iri: own for iri, name in names.items() if (own := _roots(stems(name)) - {"has", "ha"})}
    every_root = set().union(*roots.values())
    stated_pairs = ((subject, other) for subject, own in corpus.concept_relations.items() for _, other in own)
    for subject, target in dict.fromkeys([*found.pairs, *stated_pairs]):
        together, predicted = found.pairs.get((subject, target)), distant.get((subject, target), {})
        extracted = corpus.concept_relations.get(subject) or corpus.term_relations.get(subject, {})
        stated = {relation: s for (relation, other), s in extracted.items() if other == target and relation != SYNONYM}
        clauses = [own for words in together.wordings if (own := _clause(words)) & every_root] if together else []
        named = (
            {iri: n for iri, own in roots.items() if (n := sum(own <= clause for clause in clauses))} if clauses else {}
        )
        likely = [relation for relation, probability in predicted.items() if probability >= _MIN_DISTANT]
        placed = (
            {r: placements[subject].probabilities[r].get(target, 0) for r in RELATIONS} if subject in placements else {}
        )
        likely += [relation for relation, probability in placed.items() if probability >= _MIN_BY_GRAPH]
        for relation in dict.fromkeys([*stated, *named, *likely]):
            edge, by_graph = Edge(subject, relation, target), placed.get(relation_type(relation), 0)
            yield SuggestedEdge(
                edge, predicted.get(relation), by_graph, stated.get(relation), named.get(relation, 0), together
            )


def _roots(words: tuple[str, ...]) -> set[str]:
    return {word.rstrip("eds")[:_ROOT_LETTERS] for word in words if word not in FUNCTION_WORDS}


def _clause(words: tuple[str, ...]) -> set[str]:
    """The words by which the subject leads to the object, in the active or the passive."""
    between = words[2:-2]
    is_forward = (words[1] == "S") != (between[-1:] == ("by",))
    is_one_claim = len(between) <= _LONGEST_CLAUSE and {"X", "not", "never", "no"}.isdisjoint(between)
    return _roots(between) if is_forward and is_one_claim else set()


class EdgeSignals:
    """Weighs what sentences say against the graph, and looks for false mentions and for lists."""

    def __init__(self, index: OntologyIndex, corpus: Corpus, found: MentionPairs, *, is_thesaurus: bool) -> None:
        self._index, self._corpus, self._found, self._is_thesaurus = index, corpus, found, is_thesaurus
        self._ontology, self._graph = index.ontology, index.graph
        self._known_above: dict[str, set[str]] = {}

    def of(self, suggested: SuggestedEdge, name: str, placement: Placement) -> Signals:
        """`name` and `placement` are the subject's."""
        (_, relation, target), stated, together = suggested.edge, suggested.stated, suggested.together
        kind = relation if relation in RELATIONS else "own relation"
        network = placement.probabilities[relation_type(relation)]
        shared: Signals = {
            "any": 1,
            "distant": log_odds(suggested.distant, 0.01) if suggested.distant is not None else 0,
            "stated": stated.probability if stated else 0,
            "graph": log_odds(network.get(target, 0)) - log_odds(0),
            "graph, below it": sum(p for other, p in network.items() if target in self._graph.above(other)),
            **self._of_names(name, target),
        }
        return {
            **shared,
            **{f"{kind}: {signal}": value for signal, value in shared.items()},
            "no distant supervision": suggested.distant is None,
            "stated at all": stated is not None,
            "stated, and fits the graph": (stated.probability if stated else 0) * shared["graph"],
            "documents that state it": log1p(stated.documents) if stated else 0,
            "named": log1p(suggested.named),
            "thesaurus": self._is_thesaurus,
            **self._of_graph(suggested.edge),
            **(self._of_sentences(suggested.edge, together) if together else {"only by a head word": 1}),
            **self._of_mentions(suggested, name),
        }

    def _of_names(self, name: str, target: str) -> Signals:
        label = self._ontology.label(target)
        ours, theirs = self._index.encoder.encode([name, label], "Encoding terms")
        return {
            "cosine": float(ours @ theirs),
            "same head": head_of(name) == head_of(label),
            "label inside the subject's": bag_of(label) < bag_of(name),
            "one word differs": len(bag_of(name)) > 1
            and len(bag_of(name) - bag_of(label)) == len(bag_of(label) - bag_of(name)) == 1,
            "shared word": not bag_of(name).isdisjoint(bag_of(label)),
            "object's descendants": log1p(self._graph.descendants[self._graph.numbers[target]]),
        }

    def _of_graph(self, edge: Edge) -> Signals:
        ontology, graph, (subject, relation, target) = self._ontology, self._graph, edge
        kind = relation_type(relation)
        signals: Signals = {"object's edges": log1p(graph.sources[kind][[graph.numbers[target]]].nnz)}
        if subject not in graph.numbers:
            return signals | {"new subject": 1}
        ours, theirs = set(graph.above(subject)), set(graph.above(target))
        near = [{end for one in ontology.edges_from[iri] for end in one.ends} for iri in (subject, target)]
        present, around = ontology.targets(subject, kind), [self._above(iri) for iri in (subject, target)]
        refines = not present.isdisjoint(around[1])
        # What is true of a concept is true of its kinds, and the ontology often says so of some.
        kinds = [graph.iris[child] for child in row_of(graph.sources[IS_A], graph.numbers[subject])]
        share_of_kinds = sum(target in self._above(iri) for iri in kinds) / (len(kinds) + 0.5)
        return signals | {
            "subject's descendants": log1p(graph.descendants[graph.numbers[subject]]),
            "siblings": bool(ontology.targets(subject, IS_A) & ontology.targets(target, IS_A)),
            "same whole": bool(ontology.targets(subject, PART_OF) & ontology.targets(target, PART_OF)),
            "shared neighbours": log1p(len(near[0] & near[1])),
            "shared ancestors": len(ours & theirs) / (len(ours | theirs) + 1),
            "parent fits its ancestors": (relation == IS_A) * (len(ours & theirs) + 0.5) / (len(theirs) + 1),
            "subject has such an edge": bool(present),
            "refines an edge": refines,
            "unlike its edges": bool(present) and not refines,
            "holds for its kinds": share_of_kinds,
            "fails for its kinds": (1 - share_of_kinds) * log1p(len(kinds)),
            "within the same wholes": len(around[0] & around[1]) / (len(around[1]) + 1),
        }

    def _above(self, iri: str) -> set[str]:
        """By is-a and part-of together."""
        if iri not in self._known_above:
            found, frontier = set[str](), {iri}
            while (
                frontier := {
                    e.object
                    for one in frontier
                    for e in self._ontology.edges_from[one]
                    if e.relation in (IS_A, PART_OF)
                }
                - found
            ):
                found |= frontier
            self._known_above[iri] = found
        return self._known_above[iri]

    def _of_sentences(self, edge: Edge, together: PairInText) -> Signals:
        subject, target = (self._found.mentions[end] for end in edge.ends)
        return {
            "sentences": log(together.sentences),
            "documents": log(together.support.documents),
            "listed": together.listed / together.sentences,
            "nearness": together.support.probability,
            "share of the subject's sentences": log(together.sentences / subject),
            "share of the object's sentences": log(together.sentences / target),
            "subject of object": any(words[1:-1] == ("S", "of", "O") for words in together.wordings),
            "object of subject": any(words[1:-1] == ("O", "of", "S") for words in together.wordings),
        }

    def _of_mentions(self, suggested: SuggestedEdge, name: str) -> Signals:
        """A short or common word, or one that is only a synonym, often means something else."""
        support = suggested.stated or (suggested.together.support if suggested.together else None)
        if not support:
            return {}
        location, signals = support.locations[0], Signals()
        text, labels = self._corpus.text(location.document), (name, self._ontology.label(suggested.edge.object))
        for end, label, (first, last) in zip(("subject", "object"), labels, location.marks, strict=True):
            mention, encoder = text[first:last], self._index.encoder
            vectors, is_word = encoder.encode([mention.lower(), label], "Encoding terms"), len(words_of(mention)) == 1
            signals |= {
                f"{end} is not its label": key_of(mention) != key_of(label),
                f"{end} like its label": float(vectors[0] @ vectors[1]),
                f"{end} is one word": is_word,
                f"{end} is a common word": max(0, 1 - encoder.rarities([head_of(mention)])[0]) * is_word,
                f"{end} is an acronym": is_acronym(mention),
                f"{end} goes on with of": text.startswith(" of ", last),
            }
        return signals
