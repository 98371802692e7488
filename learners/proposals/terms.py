"""Each term becomes a synonym or a new concept, with its other readings as alternatives."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp

from scipy.special import expit

from kg.model.concept import IS_A, PART_OF, SYNONYM
from kg.model.proposal import Alternative, Claim, Evidence, Finding, Kind
from learners.extraction.candidates import Candidate
from learners.extraction.corpus import Support
from learners.ml.arrays import with_odds
from learners.models.placement import Placement
from learners.models.training import Models
from learners.names import bag_of, contradicts, key_of
from learners.proposals.signals import signals_of

MOST_ALTERNATIVES = 4
LEAST_ALTERNATIVE = 0.03  # as a share of the term's worth
SYNONYM_ODDS = 0.35  # A phrase of a document is less often a synonym than the terms that ABI is taught with.
_EXPLAINED = 0.4  # of the trust in a statement goes to its term too: authors explain the terms that matter
_OTHER_SPELLING = 0.98
_MOST_AS_A_KIND = 0.5  # of frequent phrases that end in a name, about half are more than a passing description
_LEAST_WHOLE = 0.2
_UNTAUGHT = 0.02  # the chance of the nearest concept as a parent, when nothing speaks for any


@dataclass(frozen=True)
class Style:
    language: str
    capitalised: bool
    is_imported: Callable[[str], bool] = lambda _: False  # and so takes no synonym

    def name(self, text: str) -> str:
        return text[0].upper() + text[1:] if self.capitalised and text.split()[0].islower() else text


def from_documents(models: Models, candidates: Sequence[Candidate], style: Style) -> Iterator[Finding]:
    promising = models.promising(candidates)
    texts = [candidate.text for candidate, _ in promising]
    plain = models.place([(text, None) for text in texts])
    for (candidate, score), own, placement in zip(promising, plain, models.place_terms(texts), strict=True):
        placement = _by_head(candidate.text, placement, models)
        if readings := readings_of(candidate.text, placement, models, style):
            vagueness, best = models.sight.vagueness(candidate), readings[0][0]
            odds = models.termhood.worth(score, own, vagueness)
            if stated := _statement_of(best, models):
                odds += _EXPLAINED * stated.chance * models.trust[best.relation].named
            else:
                readings = [(claim, _in_documents(claim, chance)) for claim, chance in readings]
            worth = float(expit(odds))
            if best.kind is Kind.CONCEPT and models.heads.ending(candidate.text):
                worth = max(worth, _worth_as_a_kind(candidate, vagueness))
            yield _finding(candidate.text, readings, placement, worth, models, "documents")


def _by_head(text: str, placement: Placement, models: Models) -> Placement:
    """Re-DDBN is taught with terms that have a place. Many of a document's have none, or only a general one."""
    links = models.material.corpus.about_terms.get(key_of(text), {})
    parents = models.heads.weighed(text, placement.chances[IS_A], {iri for relation, iri in links if relation == IS_A})
    return replace(placement, chances=placement.chances | {IS_A: parents})


def _worth_as_a_kind(candidate: Candidate, vagueness: float) -> float:
    """A named kind of a concept lies in the ontology's field, however unlike the ontology's names it looks."""
    documents = candidate.term.support.documents
    return _MOST_AS_A_KIND * documents / (documents + 2) * exp(-vagueness / 2)


def _statement_of(claim: Claim, models: Models) -> Support | None:
    links = models.material.corpus.about_terms.get(key_of(claim.text or ""), {})
    return links.get((claim.relation, claim.concepts[0]))


def _in_documents(claim: Claim, chance: float) -> float:
    return with_odds(chance, SYNONYM_ODDS if claim.kind is Kind.SYNONYM else 1)


def from_list(models: Models, listed: Sequence[tuple[str, Evidence]], style: Style) -> Iterator[Finding]:
    """A curator has chosen these, so each gets a finding, and only its place is in doubt."""
    texts = [text for text, _ in listed]
    for (text, line), placement in zip(listed, models.place_terms(texts), strict=True):
        readings = readings_of(text, placement, models, style)
        readings = readings or [(Claim.of_concept(style.name(text), placement.nearest, style.language), _UNTAUGHT)]
        yield _finding(text, readings, placement, 1.0, models, "list", line)


def readings_of(text: str, placement: Placement, models: Models, style: Style) -> list[tuple[Claim, float]]:
    """The likeliest first."""
    name, label = style.name(text), models.lexicon.ontology.label
    if (concept := models.lexicon.ontology.concept_spelt(text)) and not style.is_imported(concept):
        return [(Claim.of_synonym(concept, name, style.language), _OTHER_SPELLING)]
    readings = [
        (Claim.of_synonym(concept, name, style.language, placement.scope(concept)), chance)
        for concept, chance in placement.ranked(SYNONYM)[:MOST_ALTERNATIVES]
        if not contradicts(text, label(concept)) and not style.is_imported(concept)
    ]
    readings += [
        (Claim.of_concept(name, parent, style.language), chance * (1 - placement.known))
        for parent, chance in placement.ranked(IS_A)[: 2 * MOST_ALTERNATIVES]
        # "Instrument" is no kind of "musical instrument".
        if not bag_of(text) < bag_of(label(parent)) and not contradicts(text, label(parent))
    ]
    return sorted(readings, key=lambda reading: -reading[1])


def _finding(
    text: str,
    readings: list[tuple[Claim, float]],
    placement: Placement,
    worth: float,
    models: Models,
    origin: str,
    *evidence: Evidence,
) -> Finding:
    (claim, chance), *others = readings
    corpus, graph = models.material.corpus, models.lexicon.graph
    term, stated = corpus.terms.get(key_of(text)), _statement_of(claim, models)
    is_concept = claim.kind is Kind.CONCEPT
    taught = bool(models.relations and models.relations.knows(IS_A) if is_concept else models.synonyms)
    wholes = [(whole, round(own, 3)) for whole, own in placement.ranked(PART_OF)[:3] if whole != claim.object]
    vector = models.material.encoder.encode([text], "Encoding terms")[0]
    documents = term.support.documents if term else 1
    return Finding(
        claim,
        round(worth * chance, 4),
        ("re-ddbn" if is_concept else "abi") if taught else "wording",
        (*corpus.quotes(stated, term.support if term else None), *evidence),
        tuple(Alternative(c, round(worth * p, 4)) for c, p in others[:MOST_ALTERNATIVES] if p >= LEAST_ALTERNATIVE),
        tuple(wholes) if is_concept and wholes and wholes[0][1] >= _LEAST_WHOLE else (),
        signals_of(claim, f"{origin} {claim.kind}", graph, vector, documents, worth=worth, place=chance),
    )
