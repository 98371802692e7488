"""The logical faults of a whole ontology."""

from collections.abc import Iterator, Mapping, Sequence, Set

import networkx as nx

from kg.errors import Hint
from kg.model.profile import Profile
from kg.model.vocabulary import NOTHING
from kg.reasoning.consequences import asserted_edges
from kg.reasoning.dl.hermit import Hermit
from kg.reasoning.dl.questions import DlQuestion
from kg.reasoning.el import atoms
from kg.reasoning.el.explaining import explain
from kg.reasoning.el.reasoner import Reasoner
from kg.reasoning.formulas import EQUIVALENT, SOME, SUBCLASS, Formula
from kg.reasoning.report import Check, Fault
from kg.reasoning.verbaliser import Verbaliser

_INCONSISTENT = "The ontology is inconsistent"
_MOST_EXPLAINED_BY_HERMIT = 10


def inconsistency(reasoner: Reasoner, say: Verbaliser) -> Fault | None:
    if witness := min(filter(atoms.must_have_members, reasoner.empty()), default=None):
        return Fault(Check.INCONSISTENT, say.because(_INCONSISTENT, explain(reasoner, (SUBCLASS, witness, NOTHING))))
    return None


def inconsistency_beyond_el(question: DlQuestion, hermit: Hermit, say: Verbaliser) -> Fault:
    formulas, note = question.explain_if_possible(hermit, [])
    return Fault(Check.INCONSISTENT, say.because(_INCONSISTENT, formulas) + note)


def explained_in_el(reasoner: Reasoner, causes: Mapping[str, list[str]]) -> dict[str, list[Formula]]:
    known = (root for root in causes if reasoner.entails(root, NOTHING))
    return {root: explain(reasoner, (SUBCLASS, root, NOTHING)) for root in known}


def unsatisfiable_classes(
    causes: Mapping[str, list[str]],
    explained: Mapping[str, list[Formula]],
    question: DlQuestion | None,
    hermit: Hermit,
    say: Verbaliser,
) -> Iterator[Fault]:
    """The root causes first. HermiT explains those that EL has not."""
    asked = 0
    for root, derived in causes.items():
        formulas, note, hint = explained.get(root, []), "", None
        if not formulas and question and (asked := asked + 1) <= _MOST_EXPLAINED_BY_HERMIT:
            formulas, note = question.explain_if_possible(hermit, [(SUBCLASS, root, NOTHING)])
        elif not formulas:
            hint = Hint.EXPLAIN
        reach = f", and is the root cause for {len(derived):,} more" * bool(derived)
        reason = say.because(f"{say.identified(root)} is unsatisfiable{reach}", formulas) + note
        yield Fault(Check.UNSATISFIABLE, reason, [root], hint)
    for root, derived in causes.items():
        for iri in derived:
            yield Fault(Check.UNSATISFIABLE, f"{say.identified(iri)} is unsatisfiable, as {say.name(root)} is.", [iri])


def loops(reasoner: Reasoner, in_cycles: Set[str], say: Verbaliser) -> Iterator[Fault]:
    """Equivalences that nobody asserted, and parts of themselves. `in_cycles` have been reported already."""
    state = reasoner.state
    inner = reasoner.inner(reasoner.classify())
    yield from _own_parts(reasoner, inner, in_cycles, say)
    seen: set[str] = set()
    for iri in (iri for iri in inner if iri not in seen):
        equals = {other for other in reasoner.kinds(iri) if iri in state.subsumers[other]}
        seen |= equals
        meant: nx.Graph[str] = nx.Graph()
        meant.add_nodes_from(equals)
        stated = (formula for one in equals for _, formula in state.inclusions.get(one, ()))
        meant.add_edges_from(f[1:] for f in stated if f[0] == EQUIVALENT and equals.issuperset(f[1:]))
        for other in sorted(min(group) for group in nx.connected_components(meant) if iri not in group):
            if not in_cycles >= {iri, other}:
                conclusion = f"{say.name(iri)} and {say.name(other)} are equivalent, though no axiom states it"
                why = explain(reasoner, (SUBCLASS, iri, other), (SUBCLASS, other, iri))
                yield Fault(Check.EQUIVALENCE, say.because(conclusion, why), [iri, other])


def _own_parts(reasoner: Reasoner, classes: Sequence[str], in_cycles: Set[str], say: Verbaliser) -> Iterator[Fault]:
    state, reported = reasoner.state, set(in_cycles)
    for iri in classes:
        whole = atoms.exists(state.part_of, iri)
        if whole in state.subsumers[iri] and not reasoner.is_stated_part_of_its_kind(iri):
            component = {other for other in reasoner.wholes(state.subsumers[iri]) if whole in state.of(other)}
            if component.isdisjoint(reported):
                why = explain(reasoner, (SUBCLASS, iri, (SOME, state.part_of, iri)))
                yield Fault(
                    Check.CYCLE, say.because(f"There is a cycle, as {say.name(iri)} is part of itself", why), [iri]
                )
            reported |= component


def redundant_edges(reasoner: Reasoner, own: Set[str], profile: Profile, say: Verbaliser) -> Iterator[Fault]:
    """Those that follow from another edge. One that repeats a part of the class's definition is good OBO practice."""
    state = reasoner.state
    for iri in (iri for iri in reasoner.classify() if iri in own and NOTHING not in state.subsumers[iri]):
        edges = list(asserted_edges(reasoner, iri, profile))
        for formula, target in edges:
            for other, above in edges:
                higher = state.subsumers[above]
                if target in higher and iri not in higher and above not in state.subsumers[target]:
                    text = f"{say.formula(formula)}. That already follows, as {say.formula(other)}."
                    yield Fault(Check.REDUNDANT, text, [iri])
                    break
