"""Commands that read concepts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from kg.cli.common import BranchOption, JsonOption, LanguageOption, WorkspaceOption, answer, note
from kg.lookup.concepts import Concepts
from kg.lookup.resources import open_resources
from kg.lookup.search.names import Match
from kg.model.profile import Dialect
from kg.model.reading import name_scopes
from kg.model.resources import ResourceKind
from kg.model.vocabulary import DEPRECATED, OBO_ID, REPLACING

if TYPE_CHECKING:
    from kg.lookup.description import DescribedConcept


def lookup(
    text: str,
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    branch: BranchOption = "",
    retired: Annotated[bool, typer.Option("--retired", help="Also retired concepts, with their replacements.")] = False,
    kind: Annotated[ResourceKind | None, typer.Option(case_sensitive=False, help="Only those of this kind.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 20,
    as_json: JsonOption = False,
) -> None:
    """Find concepts, properties, collections and individuals by label, synonym or identifier."""
    concepts, resources = open_resources(workspace)
    if not resources.is_data_indexed:
        from kg.workspace import Workspace

        resources = Workspace(workspace).resources
    matches = resources.search(text, language or "", limit, branch=branch, retired=retired, kind=kind)
    if not matches:
        note(f"No concept matches “{text}”.")
    for match in [] if retired else concepts.retired_matches(text):
        note(_line(match, concepts))
    answer(as_json, [vars(match) for match in matches], (_line(match, concepts) for match in matches))


def show(concept: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Show one concept, property, collection or individual, named by IRI, CURIE or label."""
    from kg.workspace import Workspace  # `lookup` starts without the store

    opened = Workspace(workspace)
    found = opened.show(concept)
    answer(as_json, vars(found), _describe(found, opened.concepts))


def _line(match: Match, concepts: Concepts) -> str:
    line = f"{match.curie}  {match.label}" + f"  ({match.matched})" * (match.matched not in (match.label, match.curie))
    if replacement := match.replaced_by:
        return f"{line}  retired, replaced by {concepts.label(replacement)} ({concepts.prefixes.shorten(replacement)})"
    return line + f"  [{match.kind}]" * (match.kind is not ResourceKind.CONCEPT) + "  retired" * match.retired


def _describe(concept: "DescribedConcept", concepts: Concepts) -> Iterator[str]:
    def named(iri: str) -> str:
        return f"{concepts.label(iri)} ({concepts.prefixes.shorten(iri)})"

    yield (
        f"{concept.label} ({concept.curie})"
        + ", retired" * concept.retired
        + ", imported and read-only" * concept.imported
    )
    yield f"  {concept.iri}"
    if concept.definition:
        yield f"  {concept.definition}"
    if concept.replaced_by:
        yield f"  is replaced by {named(concept.replaced_by)}"
    for name in concepts.names_of(concept.iri):
        if name.text != concept.label:
            kind = "label" if name.scope == "label" else f"{name.scope} synonym"
            yield f"  {kind}: {name.text}" + (f" ({name.language})" if name.language else "")
    yield from (f"  {concepts.phrase(edge.relation)} {named(edge.object)}" for edge in concepts.edges_from(concept.iri))
    yield from (f"  is disjoint with {named(other)}" for other in concept.disjoint_with)
    yield from (f"  {axiom}" for axiom in concept.axioms)
    said = {*name_scopes(concepts.profile), *REPLACING, DEPRECATED, OBO_ID}
    for one in concept.annotations:
        notes = ", ".join(concepts.prefixes.shorten(note["value"]) for note in one["annotations"])
        if one["property"] in concepts.profile.definitions and one["value"] == concept.definition:
            yield from [f"  the definition cites {notes}"] * bool(notes)
        elif one["property"] not in said and not (
            concepts.profile.dialect is Dialect.SKOS and one["value"] in concepts
        ):
            yield f"  {one['label']}: {concepts.prefixes.shorten(one['value'])}" + f" [{notes}]" * bool(notes)
