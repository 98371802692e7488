"""An ontology without property chains and transitivity, in which the same follows about classes.

HermiT makes this step itself, and gets it wrong where chains meet inverses or subproperties: it builds the automaton of
a property apart from that of its inverse, and keeps whichever its hash table yields first.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

from kg.model.vocabulary import THING
from kg.reasoning.dl.automata import Automaton, NotInDlError, RoleAutomata, inclusions_in, inverse, name_of
from kg.reasoning.formulas import EQUIVALENT, SOME, SUBCLASS, Expression, Formula, parts_of

_ALL, _NOT, _AND, _OR = "ObjectAllValuesFrom", "ObjectComplementOf", "ObjectIntersectionOf", "ObjectUnionOf"
_MIN, _MAX = "ObjectMinCardinality", "ObjectMaxCardinality"
_SIMPLE_ONLY = {f"{kind}ObjectProperty" for kind in ("Functional", "InverseFunctional", "Irreflexive", "Asymmetric")}
_SIMPLE_ONLY |= {"DisjointObjectProperties", "ObjectHasSelf"}


def without_chains(formulas: Sequence[Formula]) -> list[Formula]:
    """Raises NotInDlError where no such ontology can be given."""
    rewriter = _rewriter(frozenset(formula for formula in formulas if inclusions_in(formula)))
    return list(dict.fromkeys(new for formula in formulas for new in rewriter.rewritten(formula)))


class _Rewriter:
    """A restriction that looks along all links of a property becomes a class for each state of its automaton."""

    def __init__(self, role_axioms: frozenset[Formula]) -> None:
        self._roles = RoleAutomata(sorted(role_axioms, key=repr))
        self._automata: dict[Expression, Automaton] = {}
        self._rewritten: dict[Formula, list[Formula]] = {}

    def rewritten(self, formula: Formula) -> list[Formula]:
        if any(len(path) > 1 for path, _ in inclusions_in(formula)):
            return []
        if not self._roles.non_simple:
            return [formula]
        if formula not in self._rewritten:
            more: list[Formula] = []
            is_touched = not self._roles.non_simple.isdisjoint(parts_of(formula))
            self._rewritten[formula] = [*self._axioms(formula, more), *more] if is_touched else [formula]
        return self._rewritten[formula]

    def _axioms(self, formula: Formula, more: list[Formula]) -> Iterator[Formula]:
        """`more` gets the axioms that define the new classes."""
        match formula:
            case "SubClassOf", below, above:
                yield SUBCLASS, self._class(below, False, more), self._class(above, True, more)
            case "EquivalentClasses", *members:
                yield from (new for pair in permutations(members, 2) for new in self._axioms((SUBCLASS, *pair), more))
            case "DisjointClasses", *members:
                yield formula[0], *(self._class(member, False, more) for member in members)
            case "DisjointUnion", whole, *members:
                yield from self._axioms((EQUIVALENT, whole, (_OR, *members)), more)
                yield from self._axioms(("DisjointClasses", *members), more)
            case "ObjectPropertyDomain", role, kind if self._gains_ends(inverse(role)):
                yield from self._axioms((SUBCLASS, (SOME, role, THING), kind), more)
            case "ObjectPropertyRange", role, kind if self._gains_ends(role):
                yield from self._axioms((SUBCLASS, THING, (_ALL, role, kind)), more)
            case "ObjectPropertyDomain" | "ObjectPropertyRange" | "DataPropertyDomain", role, kind:
                yield formula[0], role, self._class(kind, True, more)
            case "NegativeObjectPropertyAssertion", role, source, target:
                yield from self._axioms(("ClassAssertion", (_ALL, role, (_NOT, ("ObjectOneOf", target))), source), more)
            case "ClassAssertion" | "HasKey", kind, *rest:
                yield formula[0], self._class(kind, formula[0] != "HasKey", more), *rest
            case "DLSafeRule", body, head:
                yield formula[0], self._atoms(body, False, more), self._atoms(head, True, more)
            case _:
                yield self._checked(formula)

    def _atoms(self, side: tuple[Any, ...], positive: bool, more: list[Formula]) -> tuple[Any, ...]:
        name, *atoms = side
        return name, *((a[0], self._class(a[1], positive, more), a[2]) if a[0] == "ClassAtom" else a for a in atoms)

    def _class(self, expression: Expression, positive: bool, more: list[Formula]) -> Expression:
        """`positive` if things are said to be in it, and not if it is a condition."""
        non_simple = self._roles.non_simple
        match expression:
            case "ObjectComplementOf", inner:
                return _NOT, self._class(inner, not positive, more)
            case "ObjectIntersectionOf" | "ObjectUnionOf" as name, *members:
                return name, *(self._class(member, positive, more) for member in members)
            case "ObjectHasValue", role, individual if role in non_simple and not positive:
                return self._class((SOME, role, ("ObjectOneOf", individual)), positive, more)
            case "ObjectSomeValuesFrom" | "ObjectAllValuesFrom" as name, role, filler:
                restriction = name, role, self._class(filler, positive, more)
                is_universal = positive == (name == _ALL)
                return self._unfolded(*restriction, more) if is_universal and role in non_simple else restriction
            case "ObjectExactCardinality", *rest:
                return self._class((_AND, (_MIN, *rest), (_MAX, *rest)), positive, more)
            case "ObjectMinCardinality" | "ObjectMaxCardinality" as name, number, role, *filler:
                if role not in non_simple:
                    return name, number, role, *(self._class(one, positive == (name == _MIN), more) for one in filler)
                if (least := number + (name == _MAX)) > 1:
                    raise _not_simple(role, name)
                some = (SOME, role, *(filler or [THING])) if least else THING
                return self._class(some if name == _MIN else (_NOT, some), positive, more)
        return expression if isinstance(expression, str) else self._checked(expression)

    def _unfolded(self, name: str, role: Expression, filler: Expression, more: list[Formula]) -> str:
        automaton, digest = self._automaton(role), hashlib.sha256(ascii((name, role, filler)).encode()).hexdigest()
        state = f"urn:ontograft:state:{digest[:24]}:{{}}".format
        steps: list[tuple[str, Expression]]
        steps = [(state(start), (name, link, state(end))) for start, link, end in automaton.transitions]
        steps += [(state(final), filler) for final in sorted(automaton.finals)]
        more += [(SUBCLASS, *(step if name == _ALL else step[::-1])) for step in steps]
        return state(0)

    def _gains_ends(self, role: Expression) -> bool:
        """Whether a chain can make the property lead to something to which it does not lead already."""
        if role not in self._roles.non_simple:
            return False
        automaton, own = self._automaton(role), self._roles.subroles(role)
        return any(end in automaton.finals and link not in own for _, link, end in automaton.transitions)

    def _automaton(self, role: Expression) -> Automaton:
        if role not in self._automata:
            self._automata[role] = self._roles.of(role)
        return self._automata[role]

    def _checked(self, part: tuple[Any, ...]) -> tuple[Any, ...]:
        if part[0] in _SIMPLE_ONLY and (roles := self._roles.non_simple.intersection(part[1:])):
            raise _not_simple(min(roles, key=str), part[0])
        return part


def _not_simple(role: Expression, construct: str) -> NotInDlError:
    return NotInDlError(f"{construct} is used with {name_of(role)}, which is transitive or follows from a chain")


_rewriter = lru_cache(maxsize=4)(_Rewriter)
