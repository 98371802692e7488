"""From a claim to the axioms that state it in the ontology's own dialect."""

from collections.abc import Iterable

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Grouping
from kg.model.names import primary_language
from kg.model.profile import Dialect, Profile
from kg.model.proposal import Claim, Kind

_INVERSES = {v.BROADER: v.NARROWER, v.BROADER_PARTITIVE: v.NARROWER_PARTITIVE, v.RELATED: v.RELATED}


def write_claim(claim: Claim, profile: Profile, inherited: Iterable[Grouping] = ()) -> list[Axiom]:
    """A new concept must have its IRI by now. It joins the groupings of its parent."""
    assert claim.subject
    if claim.kind is Kind.SYNONYM:
        return [Axiom(claim.subject, profile.synonym, _name(claim, profile))]
    assert claim.object
    axioms = []
    if claim.kind is Kind.CONCEPT:
        kind = v.SKOS_CONCEPT if profile.dialect is Dialect.SKOS else v.CLASS
        axioms += [Axiom(claim.subject, v.TYPE, kind), Axiom(claim.subject, profile.label, _name(claim, profile))]
        axioms += [
            Axiom(claim.subject, predicate, Text(value) if predicate == v.OBO_NAMESPACE else value)
            for _, predicate, value in inherited
        ]
    return axioms + _edge(claim.subject, claim.relation, claim.object, profile)


def declarations_needed(profile: Profile, relation: str) -> list[Axiom]:
    """What OWL 2 DL wants declared before the relation is used for the first time."""
    if profile.dialect is Dialect.SKOS:
        return []
    return {
        PART_OF: [Axiom(profile.part_of, v.TYPE, v.OBJECT_PROPERTY)],
        RELATED_TO: [Axiom(v.RELATED, v.TYPE, v.ANNOTATION_PROPERTY)],
    }.get(relation, [])


def _name(claim: Claim, profile: Profile) -> Text:
    assert claim.text
    implied = not profile.language_tags and primary_language(claim.language) == primary_language(profile.language)
    return Text(claim.text, "" if implied else claim.language)


def _edge(subject: str, relation: str, target: str, profile: Profile) -> list[Axiom]:
    if profile.dialect is Dialect.SKOS:
        predicate = {IS_A: v.BROADER, PART_OF: profile.part_of, RELATED_TO: v.RELATED}[relation]
        axioms = [Axiom(subject, predicate, target)]
        if profile.inverses and predicate in _INVERSES:
            axioms.append(Axiom(target, _INVERSES[predicate], subject))
        return axioms
    if relation == IS_A:
        return [Axiom(subject, v.SUBCLASS_OF, target)]
    if relation == RELATED_TO:
        # Two terms in one sentence justify an annotation, and no axiom.
        return [Axiom(subject, v.RELATED, target)]
    return [Axiom(subject, v.SUBCLASS_OF, Some(profile.part_of if relation == PART_OF else relation, target))]
