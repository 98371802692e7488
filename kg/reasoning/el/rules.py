"""From a formula to the rules that state as much of it as EL can."""

from collections.abc import Sequence

from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.formulas import BOTTOM_ROLE, SOME, TOP_ROLE, Expression, Formula


class ElRules:
    """A formula in EL normal form. The rules are always sound, and `exact` if they say all that it does."""

    __slots__ = ("chains", "exact", "inclusions", "joins", "lhs_existentials", "ranges", "subroles")

    def __init__(self, formula: Formula) -> None:
        self.exact = True
        self.inclusions: list[tuple[str, str]] = []  # the first lies under the second
        self.joins: list[tuple[str, str, str]] = []  # what lies under the first two lies under the third
        self.lhs_existentials: list[
            tuple[str, str]
        ] = []  # the role and filler of an existential that something follows from
        self.subroles: list[tuple[str, str]] = []
        self.chains: list[tuple[str, str, str]] = []
        self.ranges: list[tuple[str, str]] = []
        self._read(formula)

    @property
    def concern_roles(self) -> bool:
        return bool(self.subroles or self.chains or self.ranges)

    @property
    def starts(self) -> list[str]:
        """All that the rules can change depends on one of these atoms."""
        premises = [
            *(below for below, _ in self.inclusions),
            *(rule[1] for rule in (*self.joins, *self.lhs_existentials)),
        ]
        return [THING] * self.concern_roles + premises

    def _read(self, formula: Formula) -> None:
        match formula:
            case "SubClassOf", below, above:
                self._include(below, above)
            case "EquivalentClasses", one, other:
                self._include(one, other)
                self._include(other, one)
            case "DisjointClasses", *members:
                self._separate([self._lower(member) for member in members])
            case "DisjointUnion", whole, *members:
                self._read(("EquivalentClasses", whole, ("ObjectUnionOf", *members)))
                self._read(("DisjointClasses", *members))
            case "ClassAssertion", kind, individual:
                self._include(atoms.INDIVIDUAL + individual, kind)
            case "ObjectPropertyAssertion", str(role), source, target:
                self._include(atoms.INDIVIDUAL + source, (SOME, role, atoms.INDIVIDUAL + target))
                self.inclusions.append((atoms.INDIVIDUAL + target, atoms.range_of(role)))
            case "SameIndividual", one, other:
                self._read(("EquivalentClasses", atoms.INDIVIDUAL + one, atoms.INDIVIDUAL + other))
            case "DifferentIndividuals", *members:
                self._separate([atoms.INDIVIDUAL + member for member in members])
            case _:
                self._read_about_roles(formula)

    def _read_about_roles(self, formula: Formula) -> None:
        match formula:
            case "ObjectPropertyDomain", str(role), kind:
                self._include((SOME, role, THING), kind)
            case "ObjectPropertyRange", str(role), kind:
                self.ranges.append((self._role(role), atom := self._upper(kind)))
                self.inclusions.append((atoms.range_of(role), atom))
            case "SubObjectPropertyOf", _, above if above == TOP_ROLE:
                pass
            case "SubObjectPropertyOf", str(below), str(above):
                self.subroles.append((self._role(below), self._role(above)))
                self.inclusions.append((atoms.range_of(below), atoms.range_of(above)))
            case "EquivalentObjectProperties", str(one), str(other):
                self._read(("SubObjectPropertyOf", one, other))
                self._read(("SubObjectPropertyOf", other, one))
            case "TransitiveObjectProperty", str(role):
                self.chains.append((self._role(role), role, role))
            case "SubObjectPropertyOf", ("ObjectPropertyChain", *links), str(above) if _is_plain_chain(links):
                start = self._role(links[0])
                for link in links[1:-1]:
                    self.chains.append((start, self._role(link), start := start + atoms.CHAINED + link))
                self.chains.append((start, self._role(links[-1]), self._role(above)))
            case _:
                self.exact = False

    def _include(self, below: Expression, above: Expression) -> None:
        self.inclusions.append((self._lower(below), self._upper(above)))

    def _role(self, role: str) -> str:
        if role == BOTTOM_ROLE:
            self.lhs_existentials.append((role, THING))
            self.inclusions.append((atoms.exists(role, THING), NOTHING))
        self.exact &= role != TOP_ROLE
        return role

    def _upper(self, expression: Expression) -> str:
        """The atom of a superclass, with the rules for what follows from it."""
        if isinstance(expression, str):
            return expression
        match expression:
            case "ObjectSomeValuesFrom", str(role), filler:
                return atoms.exists(self._role(role), self._upper(filler))
            case "ObjectIntersectionOf", *members:
                return self._intersection([self._upper(member) for member in members], composing=False)
        atom = atoms.opaque(expression)
        match expression:
            case "ObjectComplementOf", excluded:
                self.joins.append((atom, self._lower(excluded), NOTHING))
                return atom
            case "ObjectMinCardinality" | "ObjectExactCardinality", least, str(role), *filler if least > 0:
                self._include(atom, (SOME, role, *(filler or [THING])))
            case "ObjectHasValue", str(role), individual:
                self._include(atom, (SOME, role, atoms.INDIVIDUAL + individual))
            case "ObjectHasSelf", str(role):
                self._include(atom, (SOME, role, atom))
            case "ObjectOneOf", individual:
                self._include(atom, atoms.INDIVIDUAL + individual)
            case "ObjectUnionOf", first, *others if set(others) == {first}:
                self._include(atom, first)
        self.exact = False
        return atom

    def _lower(self, expression: Expression) -> str:
        """The atom of a subclass, with the rules for what it follows from."""
        if isinstance(expression, str):
            return expression
        match expression:
            case "ObjectSomeValuesFrom", str(role), filler:
                self.lhs_existentials.append((self._role(role), atom := self._lower(filler)))
                return atoms.exists(role, atom)
            case "ObjectIntersectionOf", *members:
                return self._intersection([self._lower(member) for member in members], composing=True)
        atom = atoms.opaque(expression)
        match expression:
            case "ObjectUnionOf", *members:
                self.inclusions += [(self._lower(member), atom) for member in members]
                return atom
            case "ObjectMinCardinality", 1, str(role), *filler:
                self._include((SOME, role, *(filler or [THING])), atom)
            case "ObjectHasValue", str(role), individual:
                self._include((SOME, role, atoms.INDIVIDUAL + individual), atom)
            case "ObjectOneOf", *individuals:
                self.inclusions += [(atoms.INDIVIDUAL + individual, atom) for individual in individuals]
        self.exact = False
        return atom

    def _intersection(self, members: Sequence[str], *, composing: bool) -> str:
        if len(members) == 1:
            return members[0]
        half = len(members) // 2
        one, other = (self._intersection(part, composing=composing) for part in (members[:half], members[half:]))
        atom = atoms.intersection(one, other)
        if composing:
            self.joins.append((one, other, atom))
        else:
            self.inclusions += (atom, one), (atom, other)
        return atom

    def _separate(self, members: Sequence[str]) -> None:
        """Keeps the two halves apart, and so on within each: far fewer rules than one for each pair."""
        if half := len(members) // 2:
            self.joins.append((self._union(members[:half]), self._union(members[half:]), NOTHING))
            self._separate(members[:half])
            self._separate(members[half:])

    def _union(self, members: Sequence[str]) -> str:
        return members[0] if len(members) == 1 else self._lower(("ObjectUnionOf", *members))


def _is_plain_chain(links: Sequence[Expression]) -> bool:
    return all(isinstance(link, str) for link in links)
