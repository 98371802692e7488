"""The declarations that OWL 2 DL wants for whatever some axioms use."""

from collections.abc import Container, Iterable, Iterator, Sequence

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Delta, Items, Node, Some, Text, Value, instances, iris_in

PROPERTY_TYPES = (v.OBJECT_PROPERTY, v.DATA_PROPERTY, v.ANNOTATION_PROPERTY)
ENTITY_TYPES = (v.CLASS, v.INDIVIDUAL, v.DATATYPE, *PROPERTY_TYPES)
# OBO's annotation properties have no stanza, and get these labels from the OWL API.
_OBO_LABELS = {
    v.OBO_DEFINITION: "definition",
    v.REPLACED_BY: "term replaced by",
    v.OBO + "IAO_0000424": "expand expression to",
    v.OBO + "IAO_0000425": "expand assertion to",
    v.OBO + "IAO_0000427": "antisymmetric property",
    v.OBO_ID: "id",
    v.OBO_NAMESPACE: "has_obo_namespace",
    v.SHORTHAND: "shorthand",
    v.CREATED_BY: "created by",
    v.CREATION_DATE: "creation date",
    v.XREF: "database_cross_reference",
    v.SYNONYM_TYPE: "has_synonym_type",
    v.OIO + "consider": "consider",
    v.ALTERNATIVE_ID: "has_alternative_id",
    v.OIO + "hasOBOFormatVersion": "has_obo_format_version",
    v.OIO + "hasScope": "has_scope",
    v.OIO + "inSubset": "in_subset",
    v.OIO + "SubsetProperty": "subset_property",
    v.OIO + "SynonymTypeProperty": "synonym_type_property",
    **{iri: f"has_{scope}_synonym" for scope, iri in v.OBO_SYNONYMS.items()},
}
_CLASS_VALUED = {v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH, v.DOMAIN, v.RANGE, v.TYPE}
_PROPERTY_VALUED = {v.SUBPROPERTY_OF, v.INVERSE_OF, v.PROPERTY_CHAIN}
_PROPERTY_VALUED |= {v.OWL + "equivalentProperty", v.OWL + "propertyDisjointWith"}


def missing_declarations(axioms: Iterable[Axiom], declared: Container[str], *, obo: bool) -> list[Axiom]:
    """For axioms without data properties. With `obo`, as the OWL API makes them up for an OBO file."""
    axioms = list(axioms)
    annotating = {a.subject for a in axioms if a.predicate == v.TYPE and a.value == v.ANNOTATION_PROPERTY}
    used: dict[str, str] = {}
    for subject, predicate, value, _ in axioms:
        if predicate in _CLASS_VALUED and subject not in annotating:
            used.update(_entities(value, v.CLASS))
            if not isinstance(subject, str):
                used.update(_entities(subject, v.CLASS))
        elif predicate in _PROPERTY_VALUED:
            used.update(_entities(value, v.ANNOTATION_PROPERTY if subject in annotating else v.OBJECT_PROPERTY))
    predicates = {axiom.predicate for axiom in axioms} | {key for axiom in axioms for key, _ in axiom.annotations}
    used = dict.fromkeys(sorted(predicates), v.ANNOTATION_PROPERTY) | used
    also = (v.LABEL, v.COMMENT, v.DEPRECATED, v.RDFS + "seeAlso") if obo else ()
    missing = [iri for iri in used if iri not in declared and (iri in also or not iri.startswith(v.BUILT_IN))]
    labels = [Axiom(iri, v.LABEL, Text(_OBO_LABELS[iri])) for iri in missing if obo and iri in _OBO_LABELS]
    return [Axiom(iri, v.TYPE, used[iri]) for iri in missing] + labels


def _entities(value: Value, kind: str) -> Iterator[tuple[str, str]]:
    match value:
        case str():
            yield value, kind
        case Some(relation, filler):
            yield relation, v.OBJECT_PROPERTY
            yield from _entities(filler, v.CLASS)
        case Combination(_, members) | Items(members):
            for member in members:
                yield from _entities(member, kind)
        case Node(statements):
            for predicate, part in statements:
                if predicate != v.OWL + "hasValue":
                    yield from _entities(part, v.OBJECT_PROPERTY if predicate == v.ON_PROPERTY else v.CLASS)


def is_stock_label(axiom: Axiom) -> bool:
    return axiom.predicate == v.LABEL and axiom.value == Text(_OBO_LABELS.get(str(axiom.subject), "\0"))


def without_declarations(axioms: Sequence[Axiom]) -> list[Axiom]:
    """A change's own axioms, without those that introduce a property for it."""
    properties = instances(axioms, *PROPERTY_TYPES)
    return [axiom for axiom in axioms if axiom.subject not in properties]


def own_part(delta: Delta) -> Delta:
    """What a change means to do."""
    if delta.is_exact:
        return delta
    return Delta(tuple(without_declarations(delta.added)), tuple(without_declarations(delta.removed)))


def unused_declarations(ours: Sequence[Axiom], remaining: Sequence[Axiom]) -> list[Axiom]:
    """The declarations among `ours` of properties that nothing uses, and that nobody else has said anything about."""
    said = {iri: [axiom for axiom in remaining if axiom.subject == iri] for iri in instances(ours, *PROPERTY_TYPES)}
    about = {iri: axioms for iri, axioms in said.items() if all(axiom in ours for axiom in axioms)}
    needed = used_iris(axiom for axiom in remaining if axiom.subject not in about)
    while more := used_iris(axiom for iri in about.keys() & needed for axiom in about[iri]) - needed:
        needed |= more
    return [axiom for iri in sorted(about.keys() - needed) for axiom in about[iri]]


def used_iris(axioms: Iterable[Axiom]) -> set[str]:
    """The properties and values in use. Being a subject is no use."""
    used: set[str] = set()
    for subject, predicate, value, annotations in axioms:
        used.add(predicate)
        used.update(iris_in(value, *(() if isinstance(subject, str) else (subject,))))
        used.update(iris_in(*(part for note in annotations for part in note)))
    return used
