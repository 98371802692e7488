"""Commands that ask the reasoners."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

import typer

from kg.cli.common import ANSWER_IS_NO, JsonOption, WorkspaceOption, answer, note
from kg.cli.hints import COMMAND_LINE
from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.model.concept import Edge
from kg.model.proposal import Consequences, IndividualsAffected, Level
from kg.reasoning.report import Check
from kg.reasoning.verbaliser import Verbaliser
from kg.workspace import Workspace


def check(
    workspace: WorkspaceOption,
    add: Annotated[
        tuple[str, str, str] | None,
        typer.Option(metavar="SUBJECT REL OBJECT", help="Check this change, and make none."),
    ] = None,
    skip: Annotated[
        list[Check] | None,
        typer.Option(metavar="CHECK", case_sensitive=False, help=f"Leave out one of: {', '.join(Check)}. Repeatable."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on a warning too.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the ontology for contradictions, cycles and flaws in its names, and say why."""
    opened = Workspace(workspace)
    if add and skip:
        raise InputError("A change gets every check, so --skip does not go with --add.")
    if not add:
        note("Checking the ontology…")
    report = opened.check_claim(opened.queue.claim(*add)) if add else opened.check(skip or ())
    verdict = report.verdict
    hinted = {
        fault.reason: f"{fault.reason} {fault.hint.worded(COMMAND_LINE)}" for fault in report.faults if fault.hint
    }
    lines = [f"Verdict: {verdict.level}", *reason_lines((hinted.get(one, one) for one in verdict.reasons), "- ")]
    if report.consequences:
        lines += [f"+ {line}" for line in consequence_lines(report.consequences, opened.concepts, most=10)]
    answer(as_json, report.as_json(COMMAND_LINE), lines)
    if verdict.level is Level.CONFLICT or verdict.unchecked or (strict and verdict.level is Level.WARNING):
        raise typer.Exit(ANSWER_IS_NO)


def explain(
    subject: str,
    workspace: WorkspaceOption,
    relation: Annotated[
        str | None, typer.Argument(metavar="[REL]", help="is-a, part-of, equivalent-to, or a property.")
    ] = None,
    target: Annotated[str | None, typer.Argument(metavar="[OBJECT]")] = None,
    as_json: JsonOption = False,
) -> None:
    """Say why something follows or, for a concept alone, why it is unsatisfiable."""
    found = Workspace(workspace).explain(subject, relation, target)
    opening = {True: "It follows", False: "It does not follow", None: "It is not known whether it follows"}
    heading = f"{opening[found.follows]} that {found.statement}{':' if found.sentences else '.'}"
    lines = [heading, *(f"  {sentence}" for sentence in found.sentences), *([found.caveat] if found.caveat else [])]
    answer(as_json, found.as_json(), lines)
    if not found.follows:
        raise typer.Exit(ANSWER_IS_NO)


def reason_lines(reasons: Iterable[str], bullet: str) -> Iterator[str]:
    for first, *axioms in (reason.split("\n") for reason in reasons):
        yield bullet + first
        yield from (" " * (len(bullet) + 2) + axiom for axiom in axioms)


def consequence_lines(found: Consequences, concepts: Concepts, most: int) -> Iterator[str]:
    def lines(opening: str, edges: Sequence[Edge], count: int) -> Iterator[str]:
        for number, edge in enumerate(edges[:most], 1):
            more = f", and {count - number:,} more" * (number == most < count)
            yield f"{opening} {Verbaliser(concepts).edge(edge)}{more}."

    if numbers := ", ".join(map(str, found.contradicts)):
        yield f"Contradicts proposal{'s' * (len(found.contradicts) > 1)} {numbers}."
    yield from individual_lines(found.individuals, Verbaliser(concepts), most)
    yield from lines("Makes redundant:", found.redundant, len(found.redundant))
    yield from lines("Implies:", found.implied, found.implied_count)


def individual_lines(found: IndividualsAffected, say: Verbaliser, most: int) -> Iterator[str]:
    least = "at least " * found.is_partial
    if found.broken:
        yield f"Individuals that it breaks: {least}{found.broken_count:,}, such as {say.names(found.broken[:most])}."
    for one in found.retyped[:most]:
        sides = (("becomes", one.gained), ("is no longer", one.lost))
        changes = " and ".join(f"{verb} {say.names(iris)}" for verb, iris in sides if iris)
        yield f"Retypes: {say.name(one.iri)} {changes}."
    if found.retyped_count > most:
        yield f"Individuals that it retypes: {least}{found.retyped_count:,}."
