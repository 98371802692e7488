"""When a formula can matter: which symbols it needs to have members, and which it may then give members to.

A class is satisfiable in the whole ontology if it is in the formulas that it activates, directly or not. All other
symbols can be left empty, which makes the other formulas true.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any

from kg.model.vocabulary import NOTHING, OWL, THING
from kg.reasoning.formulas import BOTTOM_ROLE, TOP_ROLE, UNREADABLE, Expression, Formula, parts_of

# A class's symbol is its IRI. That of a property or a datatype is marked, and one stands for all individuals.
INDIVIDUALS = "●"
_CACHED = 10_000  # formulas: the modules of the queue's proposals have most of theirs in common
_MARK = "→"
Condition = list[frozenset[str]]  # it holds when all symbols of one set have members
_ALWAYS: Condition = [frozenset()]
_TOP_PROPERTIES = (TOP_ROLE, OWL + "topDataProperty")
_NEGATING = ["Complement", "MaxCard", "ExactCard", "Disjoint", "Different", "Negative", "Irreflexive", "Asymmetric"]
_NEGATING += ["Data", "BuiltIn", UNREADABLE]


def is_class(symbol: str) -> bool:
    return symbol[0].isascii()


@lru_cache(maxsize=_CACHED)
def may_negate(formula: Formula) -> bool:
    """Formulas without any kind of negation cannot contradict each other."""
    for part in parts_of(formula):
        if part in (NOTHING, BOTTOM_ROLE):
            return True
        if isinstance(part, tuple) and any(word in part[0] for word in _NEGATING):
            return True
        if isinstance(part, int) and part > 1:
            return True
    return False


@lru_cache(maxsize=_CACHED)
def implications(formula: Formula) -> list[tuple[frozenset[str], frozenset[str]]]:
    """Each is what the formula needs, and what it gives."""
    found = [(needs, frozenset(gives)) for condition, gives in _directions(formula) for needs in condition]
    if found and any(part in _TOP_PROPERTIES for part in parts_of(formula)):  # they link everything to everything
        found.append((frozenset(), frozenset([INDIVIDUALS])))
    return found


def classes_in(formula: Formula) -> set[str]:
    inclusions = _inclusions(formula) or ()
    ends = (end for inclusion in inclusions for end in inclusion)
    return {symbol for end in ends for side in (True, False) for symbol in _given(end, side) if is_class(symbol)}


def _directions(formula: Formula) -> Iterator[tuple[Condition, Sequence[str]]]:
    if (inclusions := _inclusions(formula)) is not None:
        for below, above in inclusions:
            condition = _both(_possible(below, True), _possible(above, False))
            yield condition, [*_given(below, False), *_given(above, True)]
        return
    individuals = [frozenset([INDIVIDUALS])]
    match formula:
        case _, _, above if above in _TOP_PROPERTIES and formula[0].startswith("Sub"):
            pass
        case "SubObjectPropertyOf", ("ObjectPropertyChain", *links), above:
            yield _both(*map(_used, links)), _marked(above)
        case "SubObjectPropertyOf" | "SubDataPropertyOf", below, above:
            yield _used(below), _marked(above)
        case "DatatypeDefinition", name, definition:
            yield _used(name), _marked(definition)
        case "ReflexiveObjectProperty", role:
            yield _ALWAYS, _marked(role)
        case "ObjectPropertyAssertion" | "DataPropertyAssertion", role, *_:
            yield individuals, _marked(role)
        case "DLSafeRule", ("Body", *body), ("Head", *head):
            yield _both(individuals, *map(_may_match, body)), [s for atom in body + head for s in _named_by(atom)]
        case "Unreadable", subject, _:
            yield [*_possible(subject, True), *_used(subject)], ()
        case name, *roles if name.endswith(("Properties", "Property")):
            gives = () if name.startswith("Disjoint") else [symbol for role in roles for symbol in _marked(role)]
            yield [needs for role in roles for needs in _used(role)], gives
        case "HasKey", kind, *_:
            yield _both(individuals, _possible(kind, True)), list(_given(kind, False))
        case _:
            yield individuals, ()


def _inclusions(formula: Formula) -> list[tuple[Expression, Expression]] | None:
    """The formula as subclass axioms, or as some that are activated at the same time and give as much."""
    match formula:
        case "SubClassOf", below, above:
            return [(below, above)]
        case "EquivalentClasses", *members:
            return list(permutations(members, 2))
        case "DisjointClasses", *members if len(members) < 5:
            return [(("ObjectIntersectionOf", *pair), NOTHING) for pair in combinations(members, 2)]
        case "DisjointClasses", *members:
            return [(member, NOTHING) for member in members]
        case "DisjointUnion", whole, *members:
            return [(whole, ("ObjectUnionOf", *members)), *((member, whole) for member in members)]
        case "ClassAssertion", kind, individual:
            return [(("ObjectOneOf", individual), kind)]
        case "ObjectPropertyDomain" | "ObjectPropertyRange" | "DataPropertyDomain", role, kind:
            return [(("ObjectSomeValuesFrom", role, THING), kind)]
        case "DataPropertyRange", role, values:
            return [(THING, ("DataAllValuesFrom", role, values))]
    return None


def _possible(expression: Expression, members: bool) -> Condition:
    """When the expression can have members or, else, when something can lie outside it."""
    if isinstance(expression, str):
        if expression == (NOTHING if members else THING):
            return []
        return [frozenset([expression])] if members and expression != THING else _ALWAYS
    name, *parts = expression
    if name == "ObjectComplementOf":
        return _possible(parts[0], not members)
    if name in ("ObjectIntersectionOf", "ObjectUnionOf"):
        conditions = [_possible(part, members) for part in parts]
        every = members == (name == "ObjectIntersectionOf")
        return _both(*conditions) if every else [needs for condition in conditions for needs in condition]
    if name == "ObjectOneOf":
        return [frozenset([INDIVIDUALS])] if members else _ALWAYS
    number, role, filler = _restriction(expression)
    if name.endswith("AllValuesFrom"):
        return _ALWAYS if members else _both(_used(role), _possible(filler or NOTHING, False))
    at_most = "Max" in name or ("Exact" in name and not number)
    linked = members != at_most and (at_most or number > 0)
    return _both(_used(role), _possible(filler or THING, True)) if linked else _ALWAYS


def _given(expression: Expression, members: bool) -> Iterator[str]:
    """The symbols that may need members for something to lie inside the expression or, else, outside it."""
    if isinstance(expression, str):
        yield from [expression] if members and expression not in (THING, NOTHING) else ()
        return
    name, *parts = expression
    if name in ("ObjectComplementOf", "ObjectIntersectionOf", "ObjectUnionOf"):
        yield from (s for part in parts for s in _given(part, members != (name == "ObjectComplementOf")))
    elif name == "ObjectOneOf":
        yield from [INDIVIDUALS] * members
    else:
        _, role, filler = _restriction(expression)
        for side in (True, False) if "Exact" in name else (members != ("Max" in name),):
            if side != name.endswith("AllValuesFrom"):
                yield from _marked(role)
            yield from _given(filler, side) if filler else ()
        if name.startswith("Data"):
            yield from (symbol for part in parts if part != role for symbol in _marked(part))


def _restriction(expression: tuple[Any, ...]) -> tuple[int, Expression, Expression | None]:
    """Its number, its property, and its filler if that is a class."""
    name, *parts = expression
    number = parts.pop(0) if "Cardinality" in name else 1
    role, filler = parts[0], parts[1] if name.startswith("Object") and len(parts) > 1 else None
    return number, role, ("ObjectOneOf", filler) if name == "ObjectHasValue" else filler


def _may_match(atom: tuple[Any, ...]) -> Condition:
    if atom[0] == "ClassAtom":
        return _possible(atom[1], True)
    return _used(atom[1]) if atom[0].endswith("PropertyAtom") else _ALWAYS


def _named_by(atom: tuple[Any, ...]) -> list[str]:
    return [*_given(atom[1], True), *_given(atom[1], False)] if atom[0] == "ClassAtom" else _marked(atom[1])


def _marked(role: Expression) -> list[str]:
    return [_MARK + part for part in parts_of(role) if isinstance(part, str)]


def _used(role: Expression) -> Condition:
    return _ALWAYS if any(part in _TOP_PROPERTIES for part in parts_of(role)) else [frozenset(_marked(role))]


def _both(*conditions: Condition) -> Condition:
    """Of those with alternatives only one counts, so that the result stays small. It holds too often, if anything."""
    sure = frozenset().union(*(condition[0] for condition in conditions if len(condition) == 1))
    choice = min((condition for condition in conditions if len(condition) != 1), key=len, default=_ALWAYS)
    return [sure | needs for needs in choice]
