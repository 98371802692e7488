"""The checks that a project runs on a pull request: its violation queries, and ROBOT's report."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from textwrap import shorten
from weakref import WeakKeyDictionary

from kg.curation.changes.identifiers import provisional_iris
from kg.curation.changes.planner import Plan
from kg.curation.validation.report_rules import HEADER_RULES, RULES, Entity, ReportRule
from kg.errors import BusyError, LimitError
from kg.formats.project_checks import query_name, read_text
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text, Value
from kg.model.change import is_placeholder
from kg.model.declarations import own_part
from kg.model.profile import Dialect
from kg.model.proposal import Verdict
from kg.reasoning.report import Check, Fault
from kg.reasoning.state import State
from kg.sparql.endpoint import SparqlEndpoint
from kg.sparql.messages import Row
from kg.sparql.pool import QueryPool
from kg.storage.folder import Folder

_MOST_NAMED = 5  # violations of one check, in a verdict
_TIME = re.compile(r"\d\d:\d\d:\d\dZ")
_LIMIT = re.compile(r"(?i)\bLIMIT\s+\d+(?=(?:\s|#[^\n]*)*\Z)")
_SKIPPING = "`skip` under [checks] in settings.toml leaves a check out."
_IN_OTHER_CHECKS = ("deprecated_class_reference", "multiple_labels")  # `check` has had these under its own names
_POOLS: WeakKeyDictionary[Folder, QueryPool] = WeakKeyDictionary()  # apart from users' queries, which may be slow
_PASSED: WeakKeyDictionary[State, str] = (
    WeakKeyDictionary()
)  # An edit is checked when it is made, and again in its turn.


def report_verdict(plan: Plan, state: State) -> Verdict:
    """Quick enough for the queue."""
    delta, rules = own_part(plan.delta), _rules(state)
    if not rules or _returns_to_the_file(plan.delta, state):
        return Verdict()
    lapsed = {(a.subject, a.value.value) for a in delta.removed if isinstance(a.value, Text)}
    lapsed |= {(a.subject, a.predicate) for a in delta.added if a.predicate == v.DEPRECATED}
    verdict = Verdict()
    for iri in dict.fromkeys(a.subject for a in delta.added + delta.removed if isinstance(a.subject, str)):
        # An addition is judged without the file's axioms, which may take seconds to read.
        before = (
            _from_index(iri, state)
            if plan.change.is_additive
            else [*state.axioms.own(iri), *state.axioms.imported(iri)]
        )
        old, new = Entity(iri, before, state), Entity(iri, delta.apply(before), state, lapsed)
        for name, rule in rules.items():
            if problems := Counter(rule.problems(new)):
                for problem in islice(problems - Counter(rule.problems(old)), _MOST_NAMED):
                    verdict += Verdict.conflict(
                        f"ROBOT's report would find the error “{name}”: {state.say.name(iri)} {problem}."
                    )
    return verdict


def query_verdict(plans: Sequence[Plan], state: State) -> Verdict:
    """Of the plans together. It takes as long as the queries do."""
    delta = Delta.combine(plan.delta for plan in plans)
    if not delta or not (queries := _queries(state)) or _returns_to_the_file(delta, state):
        return Verdict()
    if _PASSED.get(state) == (asked := _TIME.sub("", repr((delta, queries)))):
        return Verdict()
    # A query may look only at the project's own IDs.
    names = provisional_iris(list(filter(is_placeholder, delta.iris)), state.folder)
    found, verdict = _run(queries, delta.renamed(names), state)
    for name, rows in found.items():
        lines = [_worded(row, state, {iri: name for name, iri in names.items()}) for row in rows[:_MOST_NAMED] if row]
        if any(term[1:-1] in (state.conventions.date, state.conventions.contributor) for row in rows for term in row):
            lines.append(
                f"That follows the file's recent terms. [conventions] in settings.toml changes it, and {_SKIPPING}"
            )
        verdict += Verdict.conflict(
            "\n".join([f"The project's check “{name}” would fail{':' if lines else '.'}", *lines])
        )
    if not verdict.reasons:
        _PASSED[state] = asked
    return verdict


def project_faults(state: State, skip: Collection[Check]) -> tuple[list[Fault], Verdict]:
    """Those of the whole ontology, and what went unchecked."""
    queries = {} if Check.PROJECT in skip else _queries(state)
    found, missed = _run(queries, None, state) if queries else ({}, Verdict())
    faults = [
        Fault(Check.PROJECT, f"The project's check “{name}” finds: {_worded(row, state, {})}", _concepts_in(row, state))
        for name, rows in found.items()
        for row in sorted(rows)
    ]
    return [*faults, *(() if Check.ROBOT_REPORT in skip else _report_faults(state))], missed


def checks_that_cannot_run(state: State) -> Iterator[str]:
    """For import to warn of."""
    checks = state.folder.imported.companions.checks
    unknown = [name for name in checks.report_errors or () if name not in RULES]
    if unknown and state.profile.dialect is Dialect.OBO:
        yield f"These rules of profile.txt are unknown here, and are not run: {', '.join(unknown)}."
    if checks.absent:
        yield f"These checks of the project have no file, and are not run: {', '.join(checks.absent)}."


def _report_faults(state: State) -> Iterator[Fault]:
    if not (rules := {name: rule for name, rule in _rules(state).items() if name not in _IN_OTHER_CHECKS}):
        return
    closure, delta = state.folder.journal.current()
    about: dict[Value, list[Axiom]] = defaultdict(list)
    for axiom in delta.apply(closure.own_axioms()):
        about[axiom.subject].append(axiom)
    for iri in (*state.concepts.own_iris(), *state.concepts.iris(retired=True), *filter(None, [state.outline.iri])):
        entity = Entity(iri, about[iri], state)
        for name, problem in ((name, problem) for name, rule in rules.items() for problem in rule.problems(entity)):
            subject = state.say.identified(iri) if iri in state.concepts else "the ontology"
            reason = f"ROBOT's report finds the error “{name}”: {subject} {problem}."
            yield Fault(Check.ROBOT_REPORT, reason, [iri] * (iri in state.concepts))


def _rules(state: State) -> dict[str, ReportRule]:
    if state.profile.dialect is not Dialect.OBO:
        return {}
    checks, skip = state.folder.imported.companions.checks, state.folder.settings.checks.skip
    # A file without a project around it needs no title and licence yet.
    usual = (name for name, rule in RULES.items() if rule.is_error and (checks or name not in HEADER_RULES))
    chosen = usual if checks.report_errors is None else checks.report_errors
    return {name: RULES[name] for name in chosen if name in RULES and name not in skip}


def _queries(state: State) -> dict[str, str]:
    imported, settings = state.folder.imported, state.folder.settings.checks
    queries = dict(imported.companions.checks.queries)
    queries |= {
        query_name(path): read_text(path) for path in state.folder.files_named("checks.queries", settings.queries)
    }
    # Past a limit, a new row would hide behind old ones.
    return {name: _LIMIT.sub("", query) for name, query in queries.items() if name not in settings.skip}


def _run(queries: dict[str, str], delta: Delta | None, state: State) -> tuple[dict[str, list[Row]], Verdict]:
    endpoint = SparqlEndpoint(state.folder, state.individuals, _POOLS.setdefault(state.folder, QueryPool()))
    try:
        answers = endpoint.ontology().new_rows(queries, delta)
    except (LimitError, BusyError) as error:
        return {}, Verdict.warning(f"The project's checks did not finish. {error} {_SKIPPING}", len(queries))
    problems = (
        f"The project's check “{name}” cannot run: {why} {_SKIPPING}"
        for name, why in answers.items()
        if isinstance(why, str)
    )
    missed = sum((Verdict.warning(problem, unchecked=1) for problem in problems), Verdict())
    return {name: rows for name, rows in answers.items() if rows and isinstance(rows, list)}, missed


def _returns_to_the_file(delta: Delta, state: State) -> bool:
    """An undo may bring back a fault that the file had, such as a bad reference on a text that is reworded by now."""
    since = state.axioms.delta
    annotated = {(a.subject, a.predicate, a.annotations) for a in since.removed if a.annotations}
    present = {axiom.statement for axiom in delta.removed}
    is_old = (
        a in since.removed or ((a.subject, a.predicate, a.annotations) in annotated and a.statement in present)
        for a in delta.added
    )
    return bool(since) and all(is_old) and all(a in since.added for a in delta.removed)


def _from_index(iri: str, state: State) -> list[Axiom]:
    """A concept's names and definitions."""
    properties = {"label": v.LABEL, **v.OBO_SYNONYMS}
    names = [
        Axiom(iri, properties[n.scope], Text(*n[1:3])) for n in state.concepts.names_of(iri) if n.scope in properties
    ]
    return names + [Axiom(iri, v.OBO_DEFINITION, Text(*one[1:])) for one in state.concepts.definitions(iri)]


def _concepts_in(row: Row, state: State) -> list[str]:
    return [term[1:-1] for term in row if term.startswith("<") and term[1:-1] in state.concepts]


def _worded(row: Row, state: State, placeholders: Mapping[str, str]) -> str:
    def term(spelt: str) -> str:
        if not spelt.startswith("<"):
            return shorten(spelt, 120, placeholder="…”")
        if (iri := spelt[1:-1]) in placeholders:
            return state.say.name(placeholders[iri])
        return state.say.identified(iri) if iri in state.concepts else state.concepts.prefixes.shorten(iri)

    return ", ".join(map(term, row)) or "a violation"
