"""Whether a conclusion follows, and why: a minimal set of formulas."""

from math import inf

from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.el import atoms
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.el.saturation import Saturation
from kg.reasoning.formulas import BOTTOM_ROLE, Formula, parts_of
from kg.reasoning.justification import minimal


def follows(reasoner: Reasoner, conclusion: Formula) -> bool:
    """A conclusion puts an atom under a named class, or under an existential with a named filler."""
    return _witness(reasoner.state, conclusion) is not None


def explain(reasoner: Reasoner, *conclusions: Formula) -> list[Formula]:
    """In the order of the argument. The conclusions must follow."""
    state, found = reasoner.state, []
    for conclusion in conclusions:
        (atom, above), *rest = _witness(state, conclusion) or []
        found += _proof(state, atom, above)
        for filler, kind in rest:
            found += [*state.roles.support(atoms.split_exists(above)[0]), *_proof(state, filler, kind)]
    formulas = list(dict.fromkeys(found))
    candidates = _possibly_redundant(formulas, conclusions[0][1])
    certain = [formula for formula in formulas if formula not in candidates]

    def suffice(some: list[Formula]) -> bool:
        trial = Reasoner(state.part_of)
        trial.add([*certain, *some])
        return all(follows(trial, conclusion) for conclusion in conclusions)

    needed = {*certain, *(minimal(candidates, suffice) if candidates else ())}
    return [formula for formula in formulas if formula in needed]


def _witness(state: Saturation, conclusion: Formula) -> list[tuple[str, str]] | None:
    """The subsumptions that show it."""
    _, atom, above = conclusion
    subsumers = state.of(atom)
    if (goal := above if isinstance(above, str) else atoms.exists(*above[1:])) in subsumers:
        return [(atom, goal)]
    if not isinstance(above, str) and above[1] != state.part_of:
        for existential in sorted(other for other in subsumers if other[0] == atoms.EXISTS):
            filler = state.roles.filler(existential)
            if above[1] in state.roles.above(atoms.split_exists(existential)[0]) and above[2] in state.of(filler):
                return [(atom, existential), (filler, above[2])]
    return [(atom, NOTHING)] if NOTHING in subsumers else None


def _possibly_redundant(formulas: list[Formula], start: str) -> list[Formula]:
    """The formulas of a proof that it may do without.

    Most proofs are a path of edges, or two that part and end at one disjointness. Then every edge is needed.
    """
    about_roles, heads, disjoint = [], [start], 0
    for formula in formulas:
        match formula:
            case ("SubClassOf", str(tail), str(head) | ("ObjectSomeValuesFrom", str(), str(head))) if tail != THING:
                heads.append(head)
            case "DisjointClasses", str(), str() if THING not in formula:
                disjoint += 1
            case "TransitiveObjectProperty" | "SubObjectPropertyOf", *_:
                about_roles.append(formula)
            case _:
                return formulas
    endings = disjoint + (NOTHING in heads)
    is_plain = len(set(heads)) == len(heads) and endings < 2 and not any(BOTTOM_ROLE in parts_of(f) for f in formulas)
    return about_roles if is_plain else formulas


def _proof(state: Saturation, atom: str, above: str) -> list[Formula]:
    """The formulas behind the steps that lead there. A step rests only on steps that were found before it."""
    formulas: list[Formula] = []
    proved: set[tuple[str, str]] = set()
    waiting: list[tuple[str, str, float] | list[Formula]] = [(atom, above, inf)]
    while waiting:
        if isinstance(task := waiting.pop(), list):
            formulas += task
            continue
        for low, high in reversed(_path(state, *task)):
            if (low, high) not in proved:
                proved.add((low, high))
                time, (formula, holder, premises) = state.steps[low][high]
                ends = (low, *premises) if low[0] == atoms.EXISTS and premises else ()
                roles = (atoms.split_exists(end)[0] for end in ends if end[0] == atoms.EXISTS)
                waiting.append([*([formula] if formula else []), *(f for r in roles for f in state.roles.support(r))])
                waiting += [(holder, premise, time) for premise in reversed(premises)]
    return formulas


def _path(state: Saturation, start: str, end: str, before: float) -> list[tuple[str, str]]:
    """The fewest steps."""
    came_from, waiting = {start: start}, [start]
    for atom in waiting:
        if atom == end:
            break
        for above, (time, _) in state.steps[atom].items():
            if time < before and above not in came_from and end in state.subsumers[above]:
                came_from[above] = atom
                waiting.append(above)
    path = []
    while end != start:
        path.append((came_from[end], end))
        end = came_from[end]
    return path[::-1]
