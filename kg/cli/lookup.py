"""Commands that read concepts."""

from collections.abc import Iterator
from typing import Annotated

import typer

from kg.cli.common import BranchOption, JsonOption, LanguageOption, WorkspaceOption, answer, note
from kg.lookup.concepts import Concepts, open_concepts
from kg.lookup.search.names import Match
from kg.model.concept import Concept


def lookup(
    text: str,
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    branch: BranchOption = "",
    retired: Annotated[bool, typer.Option("--retired", help="Also retired concepts, with their replacements.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 20,
    as_json: JsonOption = False,
) -> None:
    """Find concepts by label, synonym or identifier."""
    concepts = open_concepts(workspace)
    matches = concepts.search(text, language or "", limit, branch=branch, retired=retired)
    if not matches:
        note(f"No concept matches “{text}”.")
    answer(as_json, [vars(match) for match in matches], (_line(match, concepts) for match in matches))


def show(concept: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Show one concept, named by IRI, CURIE or label."""
    concepts = open_concepts(workspace)
    found = concepts.get(concepts.resolve(concept))
    answer(as_json, vars(found), _describe(found, concepts))


def _line(match: Match, concepts: Concepts) -> str:
    line = f"{match.curie}  {match.label}" + f"  ({match.matched})" * (match.matched not in (match.label, match.curie))
    if replacement := match.replaced_by:
        return f"{line}  retired, replaced by {concepts.label(replacement)} ({concepts.prefixes.shorten(replacement)})"
    return line + "  retired" * match.retired


def _describe(concept: Concept, concepts: Concepts) -> Iterator[str]:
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
