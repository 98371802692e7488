"""Formulas as sentences with labels."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from kg.lookup.concepts import Concepts
from kg.model.concept import IS_A, PART_OF, Edge
from kg.model.names import words_of_identifier
from kg.model.vocabulary import NOTHING, THING, local_name
from kg.reasoning.formulas import LITERAL, Expression, Formula, parts_of

_MOST_LISTED = 5
_BOUNDS = {"Min": "at least", "Max": "at most", "Exact": "exactly"}
_FACETS = {"minInclusive": "≥", "minExclusive": ">", "maxInclusive": "≤", "maxExclusive": "<"}


class Verbaliser:
    """Puts concepts, edges and formulas into English."""

    def __init__(self, concepts: Concepts, *, with_ids: bool = False) -> None:
        self._concepts = concepts
        self._with_ids = with_ids

    def name(self, iri: str) -> str:
        if iri.startswith("_:"):
            return "an unnamed individual"
        return self.identified(iri) if self._with_ids else self._concepts.quoted(iri)

    def identified(self, iri: str) -> str:
        curie = self._concepts.prefixes.shorten(iri)
        return curie if self._concepts.label(iri) == curie else f"{self._concepts.quoted(iri)} ({curie})"

    def names(self, iris: Sequence[str], *, identified: bool = False) -> str:
        more = [f"{len(iris) - _MOST_LISTED:,} more"] if len(iris) > _MOST_LISTED else []
        return _listed([*map(self.identified if identified else self.name, iris[:_MOST_LISTED]), *more])

    def edge(self, edge: Edge) -> str:
        return f"{self.name(edge.subject)} {self._concepts.phrase(edge.relation)} {self.name(edge.object)}"

    def because(self, conclusion: str, formulas: Sequence[Formula], new: Collection[Formula] = ()) -> str:
        """The conclusion, and below it a line for each formula."""
        lines = [self.formula(formula) + " (this change)" * (formula in new) + "." for formula in _trimmed(formulas)]
        return "\n".join([f"{conclusion}:", *lines]) if lines else f"{conclusion}."

    def formula(self, formula: Formula) -> str:
        text = self._about_classes(formula) or self._about_individuals(formula) or self._about_properties(formula)
        return " ".join((text[0].upper() + text[1:]).split())

    def _about_classes(self, formula: Formula) -> str | None:
        match formula:
            case "SubClassOf", below, above:
                return f"{'everything' if below == THING else self._noun(below)} {self._verb(above)}"
            case "EquivalentClasses", one, other:
                return f"{self._noun(one)} is equivalent to {self._noun(other)}"
            case "DisjointClasses", *members:
                return f"{_listed(list(map(self._bracketed, members)))} are disjoint"
            case "DisjointUnion", whole, *members:
                return f"{self._noun(whole)} is exactly one of {_listed(list(map(self._bracketed, members)))}"
            case "HasKey", kind, (_, *roles), (_, *attributes):
                return f"{self._noun(kind)} is identified by {_listed(list(map(self._property, roles + attributes)))}"
        return None

    def _about_individuals(self, formula: Formula) -> str | None:
        match formula:
            case "ClassAssertion", kind, individual:
                return f"{self.name(individual)} is an instance of {self._noun(kind)}"
            case name, role, source, target if name.endswith("PropertyAssertion"):
                statement = f"{self.name(source)} {self._phrase(role)} {self._noun(target)}"
                return f"it is false that {statement}" if name.startswith("Negative") else statement
            case "SameIndividual" | "DifferentIndividuals" as name, *members:
                return f"{_listed(list(map(self.name, members)))} are {'the same' if 'Same' in name else 'different'}"
            case "DLSafeRule", (_, *body), (_, *head):
                return f"if {_listed(list(map(self._atom, body)))}, then {_listed(list(map(self._atom, head)))}"
        return None

    def _about_properties(self, formula: Formula) -> str:
        name, first, *rest = formula
        if name.endswith("Domain"):
            return f"whatever {self._phrase(first)} something {self._verb(rest[0])}"
        if name.endswith("Range"):
            return f"the range of {self._property(first)} is {self._noun(rest[0])}"
        if name.startswith("Sub"):
            return f"{self._property(first)} implies {self._property(rest[0])}"
        if name == "DatatypeDefinition":
            return f"{self.name(first)} is defined as {self._noun(rest[0])}"
        trait = words_of_identifier(re.sub("(Object|Data)Propert(y|ies)", "", name)).lower()
        return f"{_listed(list(map(self._property, formula[1:])))} {'are' if rest else 'is'} {trait}"

    def _noun(self, expression: Expression) -> str:
        match expression:
            case str():
                return {THING: "something", NOTHING: "nothing"}.get(expression) or self.name(expression)
            case name, text, _, _ if name == LITERAL:
                return f'"{text}"'
            case "Variable", iri:
                return "?" + local_name(iri)
            case "ObjectIntersectionOf", str(genus), *rest if rest:
                return f"{self._noun(genus)} that {' and '.join(map(self._verb, rest))}"
            case "ObjectUnionOf" | "DataUnionOf" | "ObjectOneOf" | "DataOneOf", *members:
                return " or ".join(map(self._bracketed, members))
            case "DataIntersectionOf", *members:
                return " and ".join(map(self._bracketed, members))
            case "ObjectComplementOf" | "DataComplementOf", excluded:
                return f"anything but {self._bracketed(excluded)}"
            case "DatatypeRestriction", datatype, *facets:
                limits = (f"{_FACETS.get(key := local_name(f), key)} {self._noun(limit)}" for _, f, limit in facets)
                return f"{self.name(datatype)} {' and '.join(limits)}"
        return f"something that {self._verb(expression)}"

    def _bracketed(self, expression: Expression) -> str:
        simple = isinstance(expression, str) or expression[0] in (LITERAL, "Variable")
        return self._noun(expression) if simple else f"({self._noun(expression)})"

    def _verb(self, expression: Expression) -> str:
        match expression:
            case str() if expression == NOTHING:
                return "cannot exist"
            case str():
                return f"{self._concepts.phrase(IS_A)} {self._noun(expression)}"
            case "ObjectIntersectionOf", *members:
                return " and ".join(map(self._verb, members))
            case "ObjectComplementOf", excluded:
                return f"is not {self._bracketed(excluded)}"
            case "ObjectHasSelf", role:
                return f"{self._phrase(role)} itself"
            case name, int(number), role, *filler:
                bound = next(words for key, words in _BOUNDS.items() if key in name)
                return " ".join([self._phrase(role), bound, str(number), *map(self._bracketed, filler)])
            case name, role, filler if name.endswith(("ValuesFrom", "HasValue")):
                return f"{self._phrase(role)} {'only ' * ('All' in name)}{self._bracketed(filler)}"
        return f"is {self._noun(expression)}"

    def _phrase(self, role: Expression) -> str:
        if not isinstance(role, str):
            return f"is the target of {self._property(role[1])} from"
        return self._concepts.phrase(PART_OF if role == self._concepts.profile.part_of else role).removeprefix(":")

    def _property(self, role: Expression) -> str:
        if isinstance(role, str):
            return f"“{self._phrase(role)}”"
        chain = " followed by ".join(map(self._property, role[1:]))
        return f"the inverse of {chain}" if role[0] == "ObjectInverseOf" else chain

    def _atom(self, atom: tuple[Any, ...]) -> str:
        name, first, *rest = atom
        if name.endswith("PropertyAtom"):
            return f"{self._noun(rest[0])} {self._phrase(first)} {self._noun(rest[1])}"
        verb = {"BuiltInAtom": "holds of", "SameIndividualAtom": "is", "DifferentIndividualsAtom": "is not"}
        return f"{self._bracketed(first)} {verb.get(name, 'includes')} {_listed(list(map(self._noun, rest)))}"


def _trimmed(formulas: Sequence[Formula]) -> Iterator[Formula]:
    """Of many disjoint classes, only those that the other formulas mention."""
    for formula in formulas:
        if formula[0] == "DisjointClasses" and len(formula) > 1 + _MOST_LISTED:
            uses = Counter(part for other in formulas for part in parts_of(other))
            members = [member for member in formula[1:] if uses[member] > 1]
            formula = (formula[0], *members) if len(members) > 1 else formula
        yield formula


def _listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
