"""Removing axioms from an RDF file by rewriting only the blocks that hold them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kg.formats.rdf.graph import Graph
from kg.formats.rdf.layout import Description, describe
from kg.formats.rdf.triples import Triple, is_blank
from kg.formats.text import Edit, cut
from kg.model.axioms import Axiom


class Block(NamedTuple):
    """A statement of Turtle, or an element under the root of RDF/XML."""

    start: int
    end: int
    triples: list[Triple]


def removals(
    text: str,
    blocks: Sequence[Block],
    removed: Sequence[Axiom],
    render: Callable[[list[Description]], str],
    spaced: bool = True,
) -> Iterator[Edit]:
    """In a `spaced` syntax, the empty line above a block belongs to it."""
    kept = set(Graph(list(dict.fromkeys(triple for block in blocks for triple in block.triples))).without(removed))
    homes = Counter(node for block in blocks for node in {t for triple in block.triples for t in triple if is_blank(t)})
    shared = {node for node, count in homes.items() if count > 1}
    for start, end, triples in blocks:
        rest = [triple for triple in triples if triple in kept]
        if triples and not rest:
            yield cut(text, start, end, with_gap=spaced)
        elif len(rest) < len(triples):
            yield Edit(start, end, render(describe(rest, shared)).strip())


def rewriting_notice(edits: Sequence[Edit]) -> list[str]:
    rewritten = sum(bool(edit.text) for edit in edits)
    return (
        [f"Rewrote the blocks that lost a statement ({rewritten}), without their layout and comments."]
        if rewritten
        else []
    )
