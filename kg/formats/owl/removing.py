"""Removing axioms from a file in which each has its own span."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from kg.formats.owl.reading import Entry, Reader
from kg.formats.owl.structure import Form
from kg.formats.owl.writing import Writer
from kg.formats.text import Edit, cut
from kg.model.axioms import Axiom


def removals(
    text: str, entries: Iterable[Entry], removed: Sequence[Axiom], writer: Writer, render: Callable[[Form], str]
) -> Iterator[tuple[Entry, Edit]]:
    """An equivalence among three classes is two axioms, and may lose one."""
    statements, reader = {axiom.statement for axiom in removed}, Reader()
    for entry in entries if removed else ():
        axioms = reader.axioms(entry)
        rest = [axiom for axiom in axioms if axiom.statement not in statements]
        if axioms and not rest:
            yield entry, cut(text, entry.start, entry.end)
        elif len(rest) < len(axioms):
            yield entry, Edit(entry.start, entry.end, "\n".join(map(render, writer.forms(rest)[0])).strip())
