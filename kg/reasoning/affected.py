"""The classes that a new superclass of one class could make unsatisfiable."""

from collections import defaultdict
from collections.abc import Iterable

from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Some, Value, instances, iris_in
from kg.model.outline import disjoint_classes


def affected_classes(axioms: list[Axiom], changed: str, most: int) -> set[str] | None:
    """The class and all whose axioms lead to it. None if they are more than `most`, or could be any."""
    logical = instances(axioms, v.OBJECT_PROPERTY, v.DATA_PROPERTY)
    using: dict[str, list[Axiom]] = defaultdict(list)
    for axiom in axioms:
        if axiom.predicate in logical or (axiom.predicate.startswith(v.BUILT_IN) and not _is_inert(axiom)):
            for iri in iris_in(axiom.subject, axiom.value):
                using[iri].append(axiom)
    affected, waiting = {changed}, [changed]
    while waiting:
        iri = waiting.pop()
        for axiom in using[iri]:
            if (more := _spread(axiom, iri, affected)) is None:
                return None
            waiting += set(more) - affected
            affected.update(more)
        if len(affected) > most or v.THING in affected:
            return None
    return affected


def _is_inert(axiom: Axiom) -> bool:
    """A disjointness of named classes bears only on classes that already lead to its members."""
    members = disjoint_classes(axiom)
    annotating = axiom.predicate in (v.LABEL, v.COMMENT, v.DEPRECATED, v.RDFS + "seeAlso", v.RDFS + "isDefinedBy")
    declaring = axiom.predicate == v.TYPE and axiom.value in (v.CLASS, v.RDFS + "Class")
    return annotating or declaring or (bool(members) and all(isinstance(member, str) for member in members))


def _spread(axiom: Axiom, iri: str, affected: set[str]) -> Iterable[str] | None:
    subject, predicate, value, _ = axiom
    if not isinstance(subject, str) or predicate not in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS):
        return None
    if predicate == v.SUBCLASS_OF:
        return [subject]
    if not (required := _required(value)):
        return None
    # Whatever meets a definition leads to every class in it, so one of them is enough.
    return [subject] if iri != subject or affected.intersection(required) else required[:1]


def _required(value: Value) -> list[str]:
    """The classes in a definition of conjunctions and existentials. Empty for any other."""
    if isinstance(value, Combination) and value.operator == v.INTERSECTION_OF:
        parts = list(map(_required, value.members))
        return [iri for part in parts for iri in part] if all(parts) else []
    if isinstance(value, Some):
        return _required(value.filler)
    return [value] if isinstance(value, str) and not value.startswith(v.BUILT_IN) else []
