"""Commands that add a term or change one. Each is one change, which passes the gate at once."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from kg.cli.checks import reason_lines
from kg.cli.common import ANSWER_IS_NO, ConfirmOption, JsonOption, LanguageOption, WorkspaceOption, answer, note
from kg.curation.changes.whole_term import Synonym
from kg.errors import InputError
from kg.model.change import Change, Kind
from kg.model.concept import IS_A, SCOPES
from kg.model.proposal import Outcome
from kg.suggesting.suggestion import Suggestion
from kg.workspace import Workspace

_SURE = 0.6  # of a parent that is taken unseen


def _repeatable(name: str, metavar: str, meaning: str, **options: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{meaning} Repeatable.", show_default=False, **options)


ConceptArgument = Annotated[str, typer.Argument(metavar="CONCEPT")]
References = Annotated[list[str] | None, _repeatable("--reference", "CURIE", "A PMID, DOI, other CURIE or URL.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why it is retired.")]
Tracker = Annotated[str, typer.Option(metavar="URL", help="The issue that asked for it.")]
Remove = Annotated[bool, typer.Option("--remove", help="Take it out instead.")]


class _WithPairs(TyperCommand):
    """Typer cannot declare an option that has two values and is repeatable."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        next(option for option in self.params if option.name == "relations").nargs = 2


def add(
    label: str,
    workspace: WorkspaceOption,
    parents: Annotated[list[str] | None, _repeatable("--parent", "CONCEPT", "None for a root.")] = None,
    definition: Annotated[str, typer.Option(metavar="TEXT")] = "",
    references: References = None,
    synonyms: Annotated[list[str] | None, _repeatable("--synonym", "TEXT", "Exact, or as in “broad:TEXT”.")] = None,
    relations: Annotated[
        list[str] | None, _repeatable("--relation", "REL CONCEPT", "Such as part-of heart.", parser=tuple)
    ] = None,
    equivalent_to: Annotated[str, typer.Option(metavar="EXPRESSION", help="In Manchester syntax, with labels.")] = "",
    comment: Annotated[str, typer.Option(metavar="TEXT")] = "",
    subsets: Annotated[list[str] | None, _repeatable("--subset", "NAME", "One of the ontology's.")] = None,
    tracker: Tracker = "",
    suggested: Annotated[bool, typer.Option("--suggested", help="Take what is left out from `suggest`.")] = False,
    language: LanguageOption = None,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add a whole term as one change."""
    opened = Workspace(workspace)
    if suggested:
        found = opened.suggest(label, definition)
        definition, equivalent_to = definition or found.definition or "", equivalent_to or found.equivalent_to or ""
        parents = parents or (
            [] if equivalent_to else [one["iri"] for one in found.parents[:1] if one["confidence"] >= _SURE]
        )
        if not parents and not equivalent_to:
            likely = opened.state.say.names([one["iri"] for one in found.parents[:3]])
            raise InputError(
                f"The parent of “{label}” is not clear. Give --parent." + f" Likely are {likely}." * bool(found.parents)
            )
    change = opened.editing.add(
        label,
        parents=parents or (),
        definition=definition,
        references=references or (),
        synonyms=list(map(_scoped, synonyms or ())),
        relations=relations or (),
        equivalent_to=equivalent_to,
        comment=comment,
        subsets=subsets or (),
        tracker=tracker,
        language=language or "",
    )
    _make(opened, change, confirm, as_json)


vars(add)["command_class"] = _WithPairs


def suggest(
    label: str,
    workspace: WorkspaceOption,
    definition: Annotated[str, typer.Option(metavar="TEXT", help="Helps to find its parent.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Complete a term from the ontology's own patterns, and change nothing."""
    opened = Workspace(workspace)
    found = opened.suggest(label, definition)
    if not (lines := list(_suggested(found, opened))):
        note(f"Nothing in the ontology is like “{label}”.")
    answer(as_json, vars(found), lines)


def define(
    concept: ConceptArgument,
    workspace: WorkspaceOption,
    text: Annotated[str, typer.Argument(metavar="[TEXT]", help="Left out, the wording stays.")] = "",
    references: References = None,
    equivalent_to: Annotated[
        str | None, typer.Option(metavar="EXPRESSION", help="Its logical definition. Empty for none.")
    ] = None,
    remove: Remove = False,
    language: LanguageOption = None,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Set a concept's definition, its references or its logical definition."""
    opened = Workspace(workspace)
    concepts, editing, changes = opened.concepts, opened.editing, []
    iri, tag = concepts.resolve(concept), opened.queue.language(language)
    old = next((one for one in concepts.definitions(iri) if (one.language or concepts.profile.language) == tag), None)
    old = old or next(
        (one for one in concepts.definitions(iri) if concepts.profile.language_of(one.language) == tag), None
    )
    if remove and (text or not old):
        raise InputError("--remove takes no text." if old else f"{concepts.quoted(iri)} has no definition in {tag}.")
    if text or references or remove or equivalent_to is None:
        text = text or (old.text if old and references else "")
        if not text and not remove:
            raise InputError("Give the definition, or --equivalent-to.")
        changes.append(
            editing.define(iri, text, old.language if old else tag, old=old.text if old else "", references=references)
        )
    if equivalent_to is not None:
        changes.append(editing.define_logically(iri, equivalent_to, old=opened.show(iri).equivalent_to or ""))
    _make(opened, Change(*(one for change in changes for one in change.operations)), confirm, as_json)


def rename(
    concept: ConceptArgument,
    label: str,
    workspace: WorkspaceOption,
    keep_old: Annotated[bool, typer.Option("--keep-old", help="Keep the old label as a synonym.")] = False,
    language: LanguageOption = None,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Give a concept another label."""
    opened = Workspace(workspace)
    concepts, tag = opened.concepts, opened.queue.language(language)
    iri = concepts.resolve(concept)
    old = concepts.label_tagged(iri, tag) or (
        None if language else concepts.label_tagged(iri, concepts.profile.language_tag)
    )
    _make(opened, opened.editing.label(iri, label, tag, old=old or "", keep_old=keep_old), confirm, as_json)


def move(
    concept: ConceptArgument,
    old: str,
    new: str,
    workspace: WorkspaceOption,
    relation: Annotated[str, typer.Option(metavar="REL", help="Such as part-of.")] = IS_A,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Put a concept under another parent."""
    opened = Workspace(workspace)
    _make(opened, opened.editing.move(concept, old, new, relation), confirm, as_json)


def edit(
    concept: ConceptArgument,
    relation: Annotated[str, typer.Argument(metavar="REL", help="A relation, or synonym, comment, subset or tracker.")],
    target: Annotated[str, typer.Argument(metavar="OBJECT", help="A concept, or the text.")],
    workspace: WorkspaceOption,
    remove: Remove = False,
    old: Annotated[str, typer.Option(metavar="TEXT", help="The synonym, comment or link that it replaces.")] = "",
    scope: Annotated[
        str | None, typer.Option("--scope", metavar="SCOPE", help=f"A synonym's: {', '.join(SCOPES)}.")
    ] = None,
    kind: Annotated[str | None, typer.Option("--type", metavar="NAME", help="A synonym's type.")] = None,
    references: References = None,
    language: LanguageOption = None,
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Add, change or remove one part of a concept."""
    opened = Workspace(workspace)
    claim = opened.queue.claim(concept, relation, target, language, scope)
    [first], change, more = claim.operations, opened.editing.change, {"type": kind, "references": references}
    if claim.kind in (Kind.DEFINITION, Kind.LOGICAL_DEFINITION):
        raise InputError("`ontograft define` changes definitions.")
    if claim.kind is Kind.SYNONYM:
        named = {"subject": first.subject, "text": target, "language": language, "scope": scope}
        has_it = any(
            name.text == first.text and name.scope != "label" for name in opened.concepts.names_of(first.subject)
        )
        if remove:
            claim = change("remove-name", **named, **more)
        elif old or has_it:
            claim = change("synonym", **named, old=old or target, **more)
        else:
            claim = change("add-synonym", **named, **more)
    elif claim.kind is Kind.RELATION:
        action = "remove-relation" if remove else "move" if old else "add-relation"
        claim = change(action, subject=first.subject, relation=first.relation, object=first.object, old=old, **more)
    else:
        texts = {"old": target} if remove else {"text": target, "old": old}
        claim = change("annotate", subject=first.subject, relation=first.relation, language=language, **texts, **more)
    _make(opened, claim, confirm, as_json)


def retire(
    concept: ConceptArgument,
    workspace: WorkspaceOption,
    replaced_by: Annotated[str, typer.Option(metavar="CONCEPT", help="What refers to it passes to this one.")] = "",
    consider: Annotated[list[str] | None, _repeatable("--consider", "CONCEPT", "One that may fit instead.")] = None,
    reason: Reason = "",
    tracker: Tracker = "",
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Make a concept obsolete. Its ID stays."""
    opened = Workspace(workspace)
    change = opened.editing.retire(concept, replaced_by, consider=consider or (), reason=reason, tracker=tracker)
    _make(opened, change, confirm, as_json)


def merge(
    concept: ConceptArgument,
    into: str,
    workspace: WorkspaceOption,
    reason: Reason = "",
    tracker: Tracker = "",
    confirm: ConfirmOption = False,
    as_json: JsonOption = False,
) -> None:
    """Retire a duplicate, and give all that was said of it to the concept that stays."""
    opened = Workspace(workspace)
    _make(opened, opened.editing.merge(concept, into, reason=reason, tracker=tracker), confirm, as_json)


def _scoped(typed: str) -> Synonym:
    scope, _, text = typed.partition(":")
    return Synonym(text, scope) if scope.lower() in SCOPES and text.strip() else Synonym(typed)


def _make(workspace: Workspace, change: Change, confirm: bool, as_json: bool) -> None:
    decision = workspace.editing.make(change, workspace.local_user, confirmed=confirm)
    concepts, iri = workspace.concepts, workspace.queue.claim_of(decision.proposal).subject
    if decision.revision:
        entry = workspace.changes.get(decision.revision).entry
        added, removed = workspace.changes.described(entry)
        lines = [
            f"Revision {entry.revision}: {entry.summary}"
            + f" ({concepts.prefixes.shorten(iri or '')})" * bool(entry.concept)
        ]
        lines += [*(f"  - {line}" for line in removed), *(f"  + {line}" for line in added)]
    else:
        lines = [f"{decision.outcome.wording}: {concepts.sentence(change)}"]
    lines += reason_lines(decision.reasons, "  ! ")
    lines += ["  To make it all the same, give --confirm-unchecked."] * (decision.outcome is Outcome.UNCONFIRMED)
    if not decision.revision and not decision.edit and decision.outcome is not Outcome.ALREADY_STATED:
        lines += [f"  It stays in the queue, as proposal {decision.proposal}."]
    value = {"revision": workspace.revision, "iri": iri, "outcome": decision.outcome, "reasons": decision.reasons}
    answer(as_json, value, lines)
    if decision.outcome not in (Outcome.COMMITTED, Outcome.ALREADY_STATED):
        raise typer.Exit(ANSWER_IS_NO)


def _suggested(found: Suggestion, workspace: Workspace) -> Iterator[str]:
    say = workspace.state.say
    for heading, candidates in (("May be the same as", found.same_as), ("Parent", found.parents)):
        yield from (f"{heading}: {say.identified(one['iri'])}  {one['confidence']:.2f}" for one in candidates)
    for relation in found.relations:
        yield f"Relation: {workspace.concepts.phrase(relation['relation'])} {say.identified(relation['object'])}"
    yield from [f"Logical definition: {found.equivalent_to}  {found.confidence}"] * bool(found.equivalent_to)
    yield from (f"  {iri} seems to be “{name}”, by the ontology's other labels." for iri, name in found.terms.items())
    yield from [f"Definition: {found.definition}"] * bool(found.definition)
    yield from [f"After the pattern of: {say.names(found.examples)}"] * bool(found.examples)
