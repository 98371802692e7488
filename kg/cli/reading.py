"""Commands that read concepts."""

from collections.abc import Iterator
from typing import Annotated

import typer

from kg.cli.common import JsonOption, LanguageOption, WorkspaceOption, answer, note
from kg.lookup.concepts import Concepts
from kg.model.concept import Concept
from kg.workspace import Workspace


def lookup(
    text: str,
    workspace: WorkspaceOption,
    language: LanguageOption = None,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 20,
    as_json: JsonOption = False,
) -> None:
    """Find concepts by label, synonym or identifier."""
    concepts = Workspace(workspace).concepts
    matches = concepts.search(text, language or "", limit)
    if not matches:
        note(f"No concept matches “{text}”.")
    lines = (
        f"{concepts.prefixes.shorten(m.iri)}  {m.label}" + (f"  ({m.matched})" if m.matched != m.label else "")
        for m in matches
    )
    answer(as_json, [vars(match) for match in matches], lines)


def show(concept: str, workspace: WorkspaceOption, as_json: JsonOption = False) -> None:
    """Show one concept, named by IRI, CURIE or label."""
    opened = Workspace(workspace)
    found = opened.show(concept)
    answer(as_json, vars(found), _describe(found, opened.concepts))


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
