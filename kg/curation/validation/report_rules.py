"""The rules of ROBOT's report, which OBO projects run on every pull request. Each looks at one entity."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from typing import NamedTuple

from kg.model import vocabulary as v
from kg.model.axioms import TRUE, Axiom, Some, Text, Value, classes_in, conjuncts, iris_in
from kg.reasoning.state import State

_EXACT = (v.EXACT_SYNONYM, v.OBO + "IAO_0000118")
_SYNONYMS = {*_EXACT, *v.OBO_SYNONYMS.values()}
_LOGICAL = (v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.DISJOINT_WITH)
_XREF = re.compile(r"[A-Za-z_][\w.-]*\w:\S+", re.ASCII)


class Entity:
    """What some axioms say of one IRI. The index stands for all others, but for those that have `lapsed`."""

    def __init__(
        self, iri: str, axioms: Iterable[Axiom], state: State, lapsed: Set[tuple[Value, str]] = frozenset()
    ) -> None:
        self.iri, self.state, self.lapsed = iri, state, lapsed
        self.axioms = [axiom for axiom in axioms if axiom.subject == iri]
        self._values: dict[str, dict[Value, None]] = defaultdict(dict)
        for axiom in self.axioms:
            self._values[axiom.predicate][axiom.value] = None
        self.is_retired = any(text.lower() in ("true", "1") for text in self.texts(v.DEPRECATED))
        self.is_live_class = v.CLASS in self._values[v.TYPE] and not self.is_retired

    def values(self, *predicates: str) -> list[Value]:
        return [value for predicate in predicates for value in self._values.get(predicate, ())]

    def texts(self, *predicates: str) -> list[str]:
        return [value.value for value in self.values(*predicates) if isinstance(value, Text)]

    def shared(self, what: str, predicates: Iterable[str], bearers: Callable[[str], Iterable[str]]) -> Iterator[str]:
        for text in self.texts(*predicates) if not self.is_retired else ():
            for other in bearers(text):
                if other != self.iri and self.lapsed.isdisjoint({(other, text), (other, v.DEPRECATED)}):
                    yield f"has the same {what} as {self.state.say.identified(other)}"

    def named(self, scope: str) -> Callable[[str], set[str]]:
        concepts = self.state.concepts
        tags = {value.value: value.language for value in self.values(v.LABEL, *_EXACT) if isinstance(value, Text)}
        return lambda text: {name.concept for name in concepts.named(text) if name[1:] == (text, tags[text], scope)}


class ReportRule(NamedTuple):
    """One rule, with what it has against an entity."""

    is_error: bool  # by ROBOT's own profile
    problems: Callable[[Entity], Iterable[str]]


def _each(problem: str, found: Iterable[str]) -> list[str]:
    return [problem.format(text) for text in found]


def _several(what: str, values: list[Value]) -> list[str]:
    languages = [getattr(value, "language", "") for value in values]  # a translation is no second one
    return [f"has more than one {what}"] * (len(languages) - len(set(languages)))


def _retired_classes(entity: Entity) -> Iterator[str]:
    used = {iri for value in entity.values(*_LOGICAL) for iri in classes_in(value)}
    say, concepts = entity.state.say, entity.state.concepts
    retired = (iri for iri in sorted(used) if concepts.is_retired(iri) and (iri, TRUE.value) not in entity.lapsed)
    return (f"refers to {say.identified(iri)}, which is retired" for iri in retired)


def _retired_properties(entity: Entity) -> Iterator[str]:
    used = {*(axiom.predicate for axiom in entity.axioms), *iris_in(*entity.values(*_LOGICAL))}
    retired = used.intersection(entity.state.outline.retired_properties)
    return (f"uses {entity.state.say.identified(iri)}, which is retired" for iri in sorted(retired))


def _undeclared(what: str, used: Iterable[Value], entity: Entity) -> list[str]:
    declared = entity.state.outline.declared_properties
    return [
        f"has the {what} {iri}, which is not declared" for iri in used if isinstance(iri, str) and iri not in declared
    ]


def _lacks(what: str, *predicates: str) -> Callable[[Entity], list[str]]:
    return lambda entity: [f"has no {what}"] * (entity.is_live_class and not entity.values(*predicates))


def _header_lacks(name: str) -> ReportRule:
    def problems(entity: Entity) -> list[str]:
        is_header = v.ONTOLOGY in entity.values(v.TYPE) and entity.iri == entity.state.outline.iri
        return [f"has no {name}"] * (is_header and not entity.values(v.DC + name, v.DCTERMS + name))

    return ReportRule(True, problems)


def _is_marked(label: str) -> bool:
    return label.lower().startswith("obsolete")


def _intersections(entity: Entity) -> list[Value]:
    return [one for one in entity.values(v.EQUIVALENT_CLASS) if conjuncts(one)[1:]]


HEADER_RULES = {f"missing_ontology_{name}": _header_lacks(name) for name in ("title", "description", "license")}
RULES = HEADER_RULES | {
    "deprecated_boolean_datatype": ReportRule(
        True,
        lambda e: [
            "is retired by a value that is no xsd:boolean"
            for one in e.values(v.DEPRECATED)
            if getattr(one, "datatype", "") != TRUE.datatype
        ],
    ),
    "deprecated_class_reference": ReportRule(True, _retired_classes),
    "deprecated_property_reference": ReportRule(True, _retired_properties),
    "duplicate_definition": ReportRule(
        True, lambda e: e.shared("definition", [v.OBO_DEFINITION], e.state.concepts.defined_as)
    ),
    "duplicate_label": ReportRule(True, lambda e: e.shared("label", [v.LABEL], e.named("label"))),
    "illegal_use_of_built_in_vocabulary": ReportRule(
        True, lambda e: ["is built in, and cannot be described"] * (e.iri == v.TYPE and bool(e.axioms))
    ),
    "label_formatting": ReportRule(
        True,
        lambda e: ["has a tab or a line break in its label" for text in e.texts(v.LABEL) if re.search("[\t\n]", text)],
    ),
    "label_whitespace": ReportRule(
        True, lambda e: ["has a space around its label" for text in e.texts(v.LABEL) if text != text.strip()]
    ),
    "missing_label": ReportRule(True, _lacks("label", v.LABEL)),
    "misused_obsolete_label": ReportRule(
        True,
        lambda e: [
            "is called obsolete, and is not retired"
            for text in e.texts(v.LABEL)
            if _is_marked(text) and not e.is_retired
        ],
    ),
    "misused_replaced_by": ReportRule(
        True, lambda e: ["has a replacement, and is not retired" for _ in e.values(v.REPLACED_BY) if not e.is_retired]
    ),
    "multiple_definitions": ReportRule(True, lambda e: _several("definition", e.values(v.OBO_DEFINITION))),
    "multiple_equivalent_class_definitions": ReportRule(
        True, lambda e: _several("logical definition", _intersections(e))
    ),
    "multiple_labels": ReportRule(True, lambda e: [] if e.is_retired else _several("label", e.values(v.LABEL))),
    "annotation_whitespace": ReportRule(
        False,
        lambda e: [
            "has a space around a text"
            for one in e.axioms
            if isinstance(one.value, Text) and one.value.value != one.value.value.strip()
        ],
    ),
    "duplicate_exact_synonym": ReportRule(False, lambda e: e.shared("exact synonym", _EXACT, e.named("exact"))),
    "duplicate_label_synonym": ReportRule(
        False, lambda e: _each("has its label “{}” as a synonym too", {*e.texts(v.LABEL)} & {*e.texts(*_SYNONYMS)})
    ),
    "duplicate_scoped_synonym": ReportRule(
        False,
        lambda e: _each(
            "has the synonym “{}” in two scopes",
            {text for text in e.texts(*_SYNONYMS) if sum(text in e.texts(key) for key in _SYNONYMS) > 1},
        ),
    ),
    "equivalent_class_axiom_no_genus": ReportRule(
        False,
        lambda e: [
            "has a logical definition without a genus"
            for one in e.values(v.EQUIVALENT_CLASS)
            if all(isinstance(part, Some) for part in conjuncts(one))
        ],
    ),
    "equivalent_pair": ReportRule(
        False,
        lambda e: [
            f"is equivalent to {e.state.say.identified(one)}"
            for one in e.values(v.EQUIVALENT_CLASS)
            if isinstance(one, str)
        ],
    ),
    "invalid_xref": ReportRule(
        False,
        lambda e: _each(
            "has the xref “{}”, which is no CURIE", (text for text in e.texts(v.XREF) if not _XREF.fullmatch(text))
        ),
    ),
    "lowercase_definition": ReportRule(
        False,
        lambda e: [
            "has a definition that starts in lower case" for text in e.texts(v.OBO_DEFINITION) if text[:1].islower()
        ],
    ),
    "missing_definition": ReportRule(False, _lacks("definition", v.OBO_DEFINITION)),
    "missing_obsolete_label": ReportRule(
        False,
        lambda e: [
            "is retired, and is not called obsolete"
            for text in e.texts(v.LABEL)
            if e.is_retired and not _is_marked(text)
        ],
    ),
    "missing_subset_declaration": ReportRule(False, lambda e: _undeclared("subset", e.values(v.IN_SUBSET), e)),
    "missing_superclass": ReportRule(False, _lacks("parent", v.SUBCLASS_OF, v.EQUIVALENT_CLASS)),
    "missing_synonymtype_declaration": ReportRule(
        False,
        lambda e: _undeclared(
            "synonym type", (value for one in e.axioms for key, value in one.annotations if key == v.SYNONYM_TYPE), e
        ),
    ),
    "multiple_asserted_superclasses": ReportRule(
        False, lambda e: _several("parent", [one for one in e.values(v.SUBCLASS_OF) if isinstance(one, str)])
    ),
    "multiple_equivalent_classes": ReportRule(
        False, lambda e: _several("equivalent class", e.values(v.EQUIVALENT_CLASS))
    ),
}
