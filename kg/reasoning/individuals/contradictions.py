"""Individuals that contradict the ontology, now or after a change."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext, suppress

from kg.formats.rdf.triples import is_blank
from kg.model import vocabulary as v
from kg.model.axioms import Text
from kg.model.data import Triple
from kg.model.proposal import IndividualsAffected, Retyped, Verdict
from kg.reasoning.dl.hermit import HermitFailedError
from kg.reasoning.dl.questions import about_data
from kg.reasoning.dl.verdicts import unchecked
from kg.reasoning.formulas import Formula
from kg.reasoning.individuals.explaining import explain_contradiction
from kg.reasoning.individuals.properties import assertion_of, is_class
from kg.reasoning.individuals.update import IndividualsUpdate
from kg.reasoning.report import Check, Fault
from kg.reasoning.state import State
from kg.storage.derived.individuals.stored_facts import TooManyStepsError

MOST_FOR_HERMIT = 20_000  # triples of data
_MOST_EXPLAINED, _MOST_WARNED_OF, MOST_FAULTS = 25, 3, 10_000
_MOST_TRIED, _STEPS_OF_A_TRIAL, _MOST_LISTED = 500, 30_000, 20  # for a change that is only looked at


def contradictions(state: State) -> Iterator[Fault]:
    """Those that the reasoned view meets."""
    for number, one in enumerate(sorted(state.individuals.tables().instances(v.NOTHING, MOST_FAULTS))):
        yield Fault(Check.DATA, contradiction_of(one, state, explained=number < _MOST_EXPLAINED), [one])


def contradiction_of(individual: str, state: State, *, explained: bool = True) -> str:
    why = []
    if explained:
        with state.individuals.reasoning() as (tables, rules):
            why = explain_contradiction(individual, tables, rules.logic.reasoner, rules.formulas)
    name = "An unnamed individual" if is_blank(individual) else state.say.identified(individual)
    return state.say.because(f"{name} contradicts the ontology", why)


def contradiction_warnings(state: State, known: Collection[str]) -> list[str]:
    """Only the individuals that are not `known` to contradict it are named."""
    tables, refusal = state.individuals.tables(), state.individuals.refusal
    new = sorted(set(tables.instances(v.NOTHING, MOST_FAULTS)) - set(known))
    warnings, count = [contradiction_of(one, state) for one in new[:_MOST_WARNED_OF]], tables.count_instances(v.NOTHING)
    if new and count > len(warnings):
        warnings.append(f"{count:,} individuals contradict it in all. The check lists them.")
    return warnings + [f"{refusal}, so nothing is inferred from it."] * bool(refusal)


def check_data(state: State) -> tuple[list[Fault], Verdict]:
    """The faults, and what went unchecked. HermiT gets the data too, if axioms bear on it that only HermiT knows."""
    if not (size := sum(graph.triples for graph in state.folder.data.graphs())):
        return [], Verdict()
    faults = list(contradictions(state))
    if refusal := state.individuals.refusal:
        return [], Verdict.warning(f"{refusal}, so it went unchecked.", unchecked=1)
    with state.individuals.reasoning() as (tables, rules):
        roles, attributes = (rules.logic.properties(kind) for kind in (v.OBJECT_PROPERTY, v.DATA_PROPERTY))
        triples = tables.stated() if size <= MOST_FOR_HERMIT else tables.sample()
        logical = (t for t in triples if t[1] in (attributes if isinstance(t[2], Text) else roles) or _is_typing(t))
        assertions = list(map(assertion_of, logical))
        question = about_data(rules.logic, assertions)
    if not question:
        return faults, Verdict()
    if faults:
        return faults, Verdict.warning("Axioms outside OWL 2 EL are checked once the data is mended.", unchecked=1)
    if size > MOST_FOR_HERMIT:
        return [], unchecked(f"HermiT takes data of up to {MOST_FOR_HERMIT:,} triples", question.outside)
    with state.hermit() as hermit:
        try:
            if hermit.assume([*question.module, *assertions]):
                return [], Verdict()
        except HermitFailedError as error:
            return [], unchecked(error, question.outside)
        why, note = question.explain_if_possible(hermit, [], assertions)
    return [
        Fault(Check.DATA, state.say.because("The data contradicts the ontology, at least here", why) + note)
    ], Verdict()


def _is_typing(triple: Triple) -> bool:
    return triple[1] == v.TYPE and isinstance(triple[2], str) and is_class(triple[2])


def affected_by(state: State, added: Sequence[Formula], removed: Sequence[Formula]) -> IndividualsAffected:
    """What a change to the class axioms would do. Of very many individuals it tries only some."""
    if not (added or removed) or not state.individuals.tables().has_typings():
        return IndividualsAffected()
    with state.individuals.reasoning() as (tables, rules), tables.db.trial():
        logic, is_partial = rules.logic, True
        logic.reasoner.reached_by([*added, *removed])  # outside the trial, so that this work is kept
        with logic.without(removed) if removed else nullcontext(), logic.reasoner.supposing(added):
            update = IndividualsUpdate(tables, logic.reasoner, rules.properties, _STEPS_OF_A_TRIAL)
            with suppress(TooManyStepsError):
                update.run({}, added, removed, _MOST_TRIED)
                is_partial = update.is_partial
            changes = sorted(update.class_changes())
            broken = [one for one, gained, _ in changes if v.NOTHING in gained]
            retyped = [
                Retyped(one, *(tuple(sorted(update.classes.most_specific(side))) for side in (gained, lost)))
                for one, gained, lost in changes
                if v.NOTHING not in gained
            ]
            why = explain_contradiction(broken[0], tables, logic.reasoner, rules.formulas) if broken else []
    reason = f"{state.say.names(broken)} would contradict the ontology" if broken else ""
    return IndividualsAffected(
        tuple(retyped[:_MOST_LISTED]),
        len(retyped),
        tuple(broken[:_MOST_LISTED]),
        len(broken),
        reason and state.say.because(reason[0].upper() + reason[1:], why, added),
        is_partial,
    )
