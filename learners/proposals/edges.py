"""Edges that are missing between concepts that share a sentence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge
from kg.model.proposal import Alternative, Claim, Finding
from learners.extraction.corpus import Links, Support
from learners.features.index import Lexicon
from learners.models.evidence import with_statements
from learners.models.placement import Placement
from learners.models.training import Models
from learners.names import bag_of, contradicts
from learners.ontology import RELATIONS, broadly
from learners.proposals.signals import signals_of

_LEAST_FIT, _MOST_RELATIONS = 0.25, 3
_LACKING = 0.1  # Re-DDBN says where an edge would lead if the concept lacked one. Most lack none.
_PLAUSIBLE = 0.05


def from_pairs(models: Models, is_entailed: Callable[[Edge], bool], since: int) -> list[Finding]:
    corpus, lexicon = models.material.corpus, models.lexicon
    graph, label = lexicon.graph, lexicon.ontology.label
    partners = _partners(models, since)
    placed = models.place([(label(subject), subject) for subject in partners])
    findings, relations, reliability = [], OwnRelations(lexicon), _reliability(models, is_entailed)
    for (subject, others), own in zip(partners.items(), placed, strict=True):
        stated = corpus.about_concepts.get(subject, {})
        for other, together in others.items():
            links = {link: support for link, support in stated.items() if link[1] == other}
            scores = _scores(own, other, links, reliability, models)
            relation = max(scores, key=scores.__getitem__)
            named = [(r != RELATED_TO, s.chance, r) for (r, _), s in links.items() if broadly(r) == relation]
            edge, chance = Edge(subject, max(named)[-1] if named else relation, other), scores[relation]
            if chance and _is_sound(edge, lexicon) and not _is_said(edge, lexicon, is_entailed):
                support = links.get(edge[1:])
                claim, taught = Claim.of_relation(*edge), models.relations and models.relations.knows(relation)
                origin = "stated edge" if support else "likely edge"
                findings.append(
                    Finding(
                        claim,
                        round(chance, 4),
                        "re-ddbn" if taught else "wording",
                        corpus.quotes(support, together),
                        relations.fitting(edge, chance) if relation == RELATED_TO else (),
                        signals=signals_of(claim, origin, graph, None, together.documents, place=chance),
                    )
                )
    return list(_most_specific(findings, lexicon))


def _scores(
    own: Placement, other: str, links: Links, reliability: dict[str, float], models: Models
) -> dict[str, float]:
    """The chance of each of RELATIONS. A concept may lack several edges, so its partners are no rivals."""
    alone = Placement(
        {relation: {other: chances.get(other, 0) * _LACKING} for relation, chances in own.chances.items()}
    )
    weighed = with_statements(alone, links, models.trust, models.lexicon.graph)
    scores = {relation: weighed.chances[relation][other] for relation in RELATIONS}
    for relation, support in ((broadly(stated), support) for (stated, _), support in links.items()):
        # The unconfirmed statements hold all the false ones, unless Re-DDBN finds this one plausible too.
        is_plausible = own.chances[relation].get(other, 0) >= _PLAUSIBLE
        by_itself = support.chance * reliability[relation] ** (1 if is_plausible else 2)
        scores[relation] += by_itself * (1 - scores[relation])
    return scores


def _reliability(models: Models, is_entailed: Callable[[Edge], bool]) -> dict[str, float]:
    """For each of RELATIONS, the share of the statements about known concepts that the ontology confirms."""
    stated, confirmed, numbers = Counter[str](), Counter[str](), models.lexicon.graph.numbers
    for subject, links in models.material.corpus.about_concepts.items():
        for relation, target in (link for link in links if subject in numbers and link[1] in numbers):
            stated[broadly(relation)] += 1
            confirmed[broadly(relation)] += is_entailed(Edge(subject, relation, target))
    return {relation: (confirmed[relation] + 3) / (stated[relation] + 4) for relation in RELATIONS}


def _partners(models: Models, since: int) -> dict[str, dict[str, Support]]:
    corpus, numbers = models.material.corpus, models.lexicon.graph.numbers
    fewest = 1 if corpus.is_small else 2
    stated = {(subject, other) for subject, links in corpus.about_concepts.items() for _, other in links}
    partners: dict[str, dict[str, Support]] = defaultdict(dict)
    for pair, together in corpus.together.items():
        for one, other in (pair, pair[::-1]):
            if (together.documents >= fewest or (one, other) in stated) and together.last_document >= since:
                partners[one][other] = together
    for one, other in sorted(stated):  # "a small cymbal" names no concept, yet speaks of one
        support = next(s for (_, own), s in corpus.about_concepts[one].items() if own == other)
        if support.last_document >= since:
            partners[one].setdefault(other, support)
    return {
        one: {o: s for o, s in others.items() if o in numbers} for one, others in partners.items() if one in numbers
    }


def _is_sound(edge: Edge, lexicon: Lexicon) -> bool:
    subject, target = map(lexicon.ontology.label, (edge.subject, edge.object))
    return edge.relation != IS_A or not (contradicts(subject, target) or bag_of(subject) < bag_of(target))


def _is_said(edge: Edge, lexicon: Lexicon, is_entailed: Callable[[Edge], bool]) -> bool:
    """Whether the two are linked already, in any way and at any distance that leaves nothing to add."""
    ends = edge.subject, edge.object
    ways = [Edge(one, relation, other) for one, other in (ends, ends[::-1]) for relation in (IS_A, PART_OF)]
    if any(map(is_entailed, [edge, *ways])):
        return True
    graph, edges_from = lexicon.graph, lexicon.ontology.edges_from
    for one, other in (ends, ends[::-1]):
        # An association may be inherited, or be stated with a more specific concept.
        kinds = [one, *graph.above(one)] if broadly(edge.relation) == RELATED_TO else [one]
        associates = {e.object for kind in kinds for e in edges_from[kind] if broadly(e.relation) == RELATED_TO}
        if other in associates or any(other in graph.above(associate) for associate in associates):
            return True
    return False


def _most_specific(findings: list[Finding], lexicon: Lexicon) -> Iterator[Finding]:
    """An edge is left out if another, nearly as sure, would imply it."""
    sureness = {finding.claim.edge: finding.confidence for finding in findings}
    implied: dict[Edge, float] = defaultdict(float)
    for (subject, relation, target), confidence in sureness.items():
        for above in lexicon.graph.above(target):
            implied[Edge(subject, relation, above)] = max(implied[Edge(subject, relation, above)], confidence)
    for finding in findings:
        edge = finding.claim.edge
        inherited = (edge._replace(subject=above) for above in lexicon.graph.above(edge.subject))
        rival = max([implied[edge], *(sureness.get(other, 0.0) for other in inherited)])
        if rival < 0.7 * finding.confidence:
            yield finding


class OwnRelations:
    """The ontology's named associations, each known by the pairs that it joins."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._numbers, self._meanings = lexicon.graph.numbers, lexicon.label_meanings
        ends: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for subject, relation, target in lexicon.ontology.edges:
            if relation not in RELATIONS:
                ends[relation].append((self._numbers[subject], self._numbers[target]))
        self._ends = {relation: self._meanings[np.array(pairs)] for relation, pairs in ends.items()}

    def fitting(self, edge: Edge, chance: float) -> tuple[Alternative, ...]:
        """Those that join pairs like this one, in either direction."""
        fits = {}
        for one, other in ((edge.subject, edge.object), (edge.object, edge.subject)):
            pair = self._meanings[[self._numbers[one], self._numbers[other]]]
            for relation, ends in self._ends.items():
                likeness = np.einsum("ned,ed->ne", ends, pair).min(1)  # both ends must suit
                if likeness.max() >= _LEAST_FIT:
                    fits[Edge(one, relation, other)] = float(np.exp(10 * likeness).sum())
        best = [own for own in sorted(fits, key=lambda own: -fits[own]) if own != edge][:_MOST_RELATIONS]
        offered = [Alternative(Claim.of_relation(*e), round(chance * fits[e] / sum(fits.values()), 4)) for e in best]
        unnamed = Alternative(Claim.of_relation(*edge._replace(relation=RELATED_TO)), round(chance, 4))
        return (*offered, unnamed) if edge.relation != RELATED_TO else tuple(offered)
