"""What has names and a page, and is no concept: properties, individuals and SKOS collections."""

from collections.abc import Container, Iterable, Mapping, Sequence
from enum import StrEnum

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text
from kg.model.concept import Facts, Grouping
from kg.model.profile import Profile
from kg.model.reading import name_scopes, read_concepts
from kg.model.well_known import NAMES_OF_THINGS


class ResourceKind(StrEnum):
    """What a search can find."""

    CONCEPT = "concept"
    PROPERTY = "property"
    COLLECTION = "collection"
    INDIVIDUAL = "individual"


_COLLECTIONS = {v.SKOS + "Collection", v.SKOS + "OrderedCollection", v.ISOTHES + "ConceptGroup"}
_COLLECTIONS |= {v.ISOTHES + "ThesaurusArray"}
_NOT_INDIVIDUALS = (*v.BUILT_IN, v.SWRL, v.SKOS_XL, v.OIO, v.SHACL)  # the namespaces of their types


def resource_kinds(axioms: Iterable[Axiom], concepts: Container[str]) -> dict[str, ResourceKind]:
    found: dict[str, ResourceKind] = {}
    order = list(ResourceKind)
    for subject, predicate, value, _ in axioms:
        kind = _kind(predicate, value) if predicate in (v.TYPE, v.SKOS + "member") else None
        if kind and isinstance(subject, str) and subject not in concepts and not subject.startswith(v.BUILT_IN):
            found[subject] = min(kind, found.get(subject, kind), key=order.index)
    return found


def _kind(predicate: str, value: object) -> ResourceKind | None:
    if predicate != v.TYPE or value in _COLLECTIONS:
        return ResourceKind.COLLECTION
    if not isinstance(value, str) or value in (v.INDIVIDUAL, v.THING) or not value.startswith(_NOT_INDIVIDUALS):
        return ResourceKind.INDIVIDUAL
    return ResourceKind.PROPERTY if value.startswith(v.BUILT_IN) and value.endswith("Property") else None


def read_resources(kinds: Mapping[str, ResourceKind], axioms: Sequence[Axiom], profile: Profile) -> Facts:
    """Their names, definitions and codes, as if they were concepts. Each one's grouping is its kind."""
    scopes = name_scopes(profile)
    telling = {*scopes, *NAMES_OF_THINGS, *profile.definitions, *v.CODES, v.DEPRECATED}
    own = [axiom for axiom in axioms if axiom.predicate in telling and axiom.subject in kinds]
    nodes = {axiom.value for axiom in own if not isinstance(axiom.value, Text)}
    own = [one._replace(predicate=v.LABEL) if one.predicate in NAMES_OF_THINGS else one for one in own]
    facts = read_concepts(kinds.keys(), own + [one for one in axioms if nodes and one.subject in nodes], profile, ())
    facts.groupings = [Grouping(iri, v.TYPE, kind) for iri, kind in kinds.items()]
    return facts
