"""The axioms on properties, as rules for the links between individuals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kg.model import vocabulary as v
from kg.model.axioms import Text
from kg.model.data import Triple
from kg.reasoning.el.atoms import CHAINED
from kg.reasoning.formulas import LITERAL, Expression, Formula

_INVERSE = "⁻"


def is_auxiliary(role: str) -> bool:
    """An inverse without a name, or the start of a long chain."""
    return role[0] == _INVERSE or CHAINED in role


def is_class(term: str) -> bool:
    """Whether having it as a type tells the reasoners anything."""
    return term == v.NOTHING or not term.startswith(("_:", *v.BUILT_IN))


def triples_stated(formula: Formula) -> Iterator[Triple]:
    """The links of an assertion. Whatever else it says of an individual, the EL reasoner has under its atom."""
    match formula:
        case "ClassAssertion", kind, individual:
            yield individual, v.TYPE, kind if isinstance(kind, str) else v.THING
        case "ObjectPropertyAssertion", role, source, target:
            yield (source, role, target) if isinstance(role, str) else (target, role[1], source)
        case "DataPropertyAssertion", attribute, source, (_, *text):
            yield source, attribute, Text(*text)
        case "SameIndividual", *members:
            yield from ((member, v.TYPE, v.THING) for member in members)


def assertion_of(triple: Triple) -> Formula:
    subject, predicate, value = triple
    if isinstance(value, Text):
        return "DataPropertyAssertion", predicate, subject, (LITERAL, *value)
    return (
        ("ClassAssertion", value, subject)
        if predicate == v.TYPE
        else ("ObjectPropertyAssertion", predicate, subject, value)
    )


class PropertyRules:
    """Subproperties, inverses, symmetry, transitivity and chains, with the named domains and ranges."""

    def __init__(self, formulas: Iterable[Formula]) -> None:
        # Each with whether it swaps the link's ends.
        self.implied: dict[str, set[tuple[str, bool]]] = defaultdict(set)
        self.implying: dict[str, set[tuple[str, bool]]] = defaultdict(set)
        self.transitive: set[str] = set()
        # Chains of two links, by their first, their second and their result. Each has the other two, in that order.
        self.by_first: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.by_second: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.by_result: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.domains: dict[str, set[str]] = defaultdict(set)
        self.ranges: dict[str, set[str]] = defaultdict(set)
        for formula in formulas:
            self._read(formula)
        self.linking = {*self.implied, *self.transitive, *self.by_first, *self.by_second}

    def _read(self, formula: Formula) -> None:
        match formula:
            case "SubObjectPropertyOf", ("ObjectPropertyChain", *links), above:
                start, *middle, last = map(self._role, links)
                for link in middle:  # named as the EL reasoner does, which carries on where a named individual ends
                    self._chain(start, link, start := start + CHAINED + link)
                self._chain(start, last, self._role(above))
            case "SubObjectPropertyOf" | "SubDataPropertyOf", below, above:
                self._imply(below, above)
            case (
                "EquivalentObjectProperties" | "EquivalentDataProperties" | "InverseObjectProperties" as name,
                one,
                other,
            ):
                self._imply(one, other, swaps=name.startswith("Inverse"))
                self._imply(other, one, swaps=name.startswith("Inverse"))
            case "SymmetricObjectProperty", role:
                self._imply(role, role, swaps=True)
            case "TransitiveObjectProperty", role:
                self._chain(*[self._role(role)] * 3)
            case "ObjectPropertyDomain" | "DataPropertyDomain", role, kind:
                self.domains[self._role(role)].update(_named_conjuncts(kind))
            case "ObjectPropertyRange", role, kind:
                self.ranges[self._role(role)].update(_named_conjuncts(kind))

    def _role(self, role: Expression) -> str:
        if isinstance(role, str):
            return role
        self._read(("InverseObjectProperties", role[1], name := _INVERSE + role[1]))
        return str(name)

    def _imply(self, below: Expression, above: Expression, *, swaps: bool = False) -> None:
        below, above = self._role(below), self._role(above)
        if not above.startswith(v.OWL + "top"):
            self.implied[below].add((above, swaps))
            self.implying[above].add((below, swaps))

    def _chain(self, first: str, second: str, result: str) -> None:
        self.by_result[result].add((first, second))
        if first == second == result:
            self.transitive.add(result)
        else:
            self.by_first[first].add((second, result))
            self.by_second[second].add((first, result))


def _named_conjuncts(kind: Expression) -> Iterator[str]:
    if isinstance(kind, str):
        yield kind
    elif kind[0] == "ObjectIntersectionOf":
        yield from (iri for member in kind[1:] for iri in _named_conjuncts(member))
