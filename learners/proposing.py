"""From the networks' scores and the documents' wording to findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp, log

from kg.lookup.words import is_acronym
from kg.model.concept import IS_A, RELATED_TO, SYNONYM, Edge
from kg.model.proposal import Claim, Evidence, Finding
from kg.progress import Progress
from kg.reasoning.hierarchy import Hierarchy
from learners.lexicon import RELATIONS, Lexicon, Neighbourhood, Query, bag_of
from learners.relations.learner import RelationLearner
from learners.synonyms.learner import SynonymLearner
from learners.terms.corpus import MOST_QUOTES, Corpus, Support, Term

LEAST_CONFIDENCE = 0.3
_LEAST_CHANCE = 0.02  # so that a plain statement gets through when the network has seen nothing like it
_MOST_HIDDEN = 500


def weigh(chance: float, cue: Support | None) -> float:
    """A network's probability, with the wording of the documents added to its log-odds."""
    if cue is None:
        return chance
    chance = min(max(chance, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
    return 1 / (1 + (1 - chance) / chance * exp(-cue.weight - 0.3 * log(cue.documents)))


def _quotes(*supports: Support | None) -> tuple[Evidence, ...]:
    distinct: dict[str, Evidence] = {}
    for quote in (quote for support in supports if support for quote in support.quotes):
        distinct.setdefault(quote.quote, quote)
    return tuple(distinct.values())[:MOST_QUOTES]


@dataclass
class Proposer:
    lexicon: Lexicon
    hierarchy: Hierarchy
    relations: RelationLearner
    synonyms: SynonymLearner
    language: str
    capitalised: bool
    progress: Progress

    def for_terms(self, terms: Sequence[Term]) -> Iterator[Finding]:
        """Each term becomes a synonym, a new concept, or nothing."""
        nearby = self.lexicon.neighbourhoods([Query(term.text) for term in terms])
        for near, term in zip(self.progress.track(nearby, "Placing new terms", len(terms)), terms, strict=True):
            finding = self._for_term(term, near)
            if finding and finding.confidence >= LEAST_CONFIDENCE:
                yield finding

    def _for_term(self, term: Term, near: Neighbourhood) -> Finding | None:
        numbers, iris = self.lexicon.numbers, self.lexicon.iris
        cues = {(relation, numbers[iri]): cue for (relation, iri), cue in term.cues.items() if iri in numbers}
        named = {concept: 0.0 for relation, concept in cues if relation == SYNONYM}
        named |= self.synonyms.score(near, named)
        parents = {concept: 0.0 for relation, concept in cues if relation == IS_A}
        parents |= {
            c: chance for (relation, c), chance in self.relations.score(near, parents).items() if relation == IS_A
        }
        # "Instrument" is no kind of "musical instrument".
        parents = {c: chance for c, chance in parents.items() if not near.bag < bag_of(self.lexicon.label(c))}
        same, twin = max(((weigh(p, cues.get((SYNONYM, c))), c) for c, p in named.items()), default=(0.0, 0))
        below, parent = max(((weigh(p, cues.get((IS_A, c))), c) for c, p in parents.items()), default=(0.0, 0))

        text = (
            term.text[0].upper() + term.text[1:] if self.capitalised and term.text.split()[0].islower() else term.text
        )
        if same >= below * (1 - same):
            cue = cues.get((SYNONYM, twin))
            claim, learner, chance = (Claim.of_synonym(iris[twin], text, self.language), self.synonyms.name, same)
        else:
            cue = cues.get((IS_A, parent))
            claim, learner, chance = (
                Claim.of_concept(text, iris[parent], self.language),
                self.relations.name(IS_A),
                below * (1 - same),
            )
        if is_acronym(text) and (cue is None or claim.relation != SYNONYM):
            return None  # nothing but its definition says what it stands for
        return Finding(claim, round(chance * termhood(term, cue), 3), learner, _quotes(cue, term.support))

    def for_pairs(self, corpus: Corpus) -> Iterator[Finding]:
        """Edges that are missing between known concepts that share a sentence."""
        lexicon = self.lexicon
        subjects = [iri for iri in dict.fromkeys([*corpus.cues, *corpus.together]) if iri in lexicon.numbers]
        queries = [
            lexicon.as_if_new(number, _MOST_HIDDEN) or Query(lexicon.label(number), frozenset([number]))
            for number in map(lexicon.numbers.__getitem__, subjects)
        ]
        nearby = self.progress.track(lexicon.neighbourhoods(queries), "Scoring pairs of concepts", len(queries))
        for near, subject in zip(nearby, subjects, strict=True):
            cues, together = corpus.cues.get(subject, {}), corpus.together.get(subject, {})
            partners = [iri for iri in dict.fromkeys([*(iri for _, iri in cues), *together]) if iri in lexicon.numbers]
            partners = [iri for iri in partners if not self._linked(subject, iri)]
            # A far concept is scored only on the strength of a cue.
            chances = self.relations.score(near, [lexicon.numbers[iri] for _, iri in cues if iri in partners])
            for partner in partners:
                scores = {
                    relation: weigh(
                        chances.get((relation, lexicon.numbers[partner]), 0.0),
                        cues.get((relation, partner)) or together.get(partner),
                    )
                    for relation in RELATIONS
                }
                relation = max(scores, key=scores.__getitem__)
                cue = cues.get((relation, partner))
                if scores[relation] >= LEAST_CONFIDENCE and not self._already_said(Edge(subject, relation, partner)):
                    claim, quotes = (Claim.of_relation(subject, relation, partner), _quotes(cue, together.get(partner)))
                    yield Finding(claim, round(scores[relation], 3), self.relations.name(relation), quotes)

    def _linked(self, one: str, other: str) -> bool:
        """Whether one already lies above the other, or an edge joins them."""
        lexicon, hierarchy = self.lexicon, self.hierarchy
        return any(
            hierarchy.leads_up(low, high) or lexicon.numbers[high] in lexicon.targets[RELATED_TO][lexicon.numbers[low]]
            for low, high in ((one, other), (other, one))
        )

    def _already_said(self, edge: Edge) -> bool:
        """An association may be inherited, or be stated with a more specific concept."""
        if edge.relation != RELATED_TO:
            return False
        lexicon = self.lexicon
        kinds = (lexicon.numbers[iri] for iri in self.hierarchy.kinds_above(edge.subject) if iri in lexicon.numbers)
        associates = [lexicon.iris[target] for kind in kinds for target in lexicon.targets[RELATED_TO][kind]]
        return edge.object in self.hierarchy.kinds_above(*associates)


def termhood(term: Term, cue: Support | None) -> float:
    """How sure it is that the phrase is an established term of this ontology's field, from 0 to 1."""
    signs = 2 * term.support.documents + 3 * term.abbreviated + (cue.weight if cue else 0)
    return weigh(term.relevance, cue) * signs / (signs + 1)
