"""Removing axioms from an RDF file by changing only the blocks that hold them."""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kg.formats.rdf.blank_nodes import BlankNodeLabels, relabelled
from kg.formats.rdf.graph import Graph
from kg.formats.rdf.triples import is_blank
from kg.formats.text import TextEdit, cut
from kg.model import vocabulary as v
from kg.model.axioms import Axiom
from kg.model.data import Term, Triple

Replacement = Triple | bool  # of a part of a block: what takes its place, or else whether it stays


class Block(NamedTuple):
    """A statement of Turtle, or an element under the root of RDF/XML."""

    start: int
    end: int
    triples: list[Triple]


class BlockRemoval:
    """Works out the text edits that take some axioms out of a file's blocks."""

    def __init__(self, blocks: Sequence[Block], removed: Sequence[Axiom], added: Sequence[Triple]) -> None:
        self.added = list(added)  # those that have taken no part's place
        self.warnings: list[str] = []
        self._blocks = blocks
        self._removed = removed
        self._kept = set(Graph(list(dict.fromkeys(t for block in blocks for t in block.triples))).without(removed))
        # Older tools repeat a class's type wherever they refer to it. The block that says most about it keeps that.
        said = Counter((block.start, triple[0]) for block in blocks for triple in block.triples)
        typings = (
            (said[b.start, t[0]], b.start, t) for b in blocks for t in b.triples if t[1] == v.TYPE and t[0][0] != "_"
        )
        self._homes = {triple: start for _, start, triple in sorted(typings, key=lambda one: (one[0], -one[1]))}

    def edits(
        self,
        text: str,
        trim: Callable[[Block], list[TextEdit] | None],
        render: Callable[[list[Triple], Container[Term]], str],
        cut_out: Callable[[Block], TextEdit] | None = None,
    ) -> Iterator[TextEdit]:
        """A block that `trim` cannot change is rewritten. Without `cut_out`, one goes with the empty line above it."""
        blocks_using = Counter(
            n for block in self._blocks for n in {t for one in block.triples for t in one if is_blank(t)}
        )
        shared, rewritten = {node for node, count in blocks_using.items() if count > 1}, 0
        for block in self._blocks:
            rest = [triple for triple in block.triples if triple in self._kept]
            if len(rest) == len(block.triples):
                continue
            if not (rest := [triple for triple in rest if not self._is_repeated(triple, block)]):
                yield cut_out(block) if cut_out else cut(text, block.start, block.end, with_gap=True)
            elif trimmed := trim(block):
                yield from trimmed
            else:
                rewritten += 1
                yield TextEdit(block.start, block.end, render(_labelled(rest, text, block), shared).strip())
        if rewritten:
            self.warnings.append(
                f"Rewrote the blocks that lost a statement ({rewritten}), without their layout and comments."
            )

    def replacements(
        self, block: Block, parts: Sequence[list[Triple]], *, in_place: bool = True
    ) -> list[Replacement] | None:
        """For the block's parts, each as it is read alone. None if dropping whole parts does not do it."""
        gone = set(block.triples) - self._kept
        parts = [
            [triple for triple in part if not self._is_repeated(triple, block) or triple in gone] or part
            for part in parts
        ]
        # Read alone, a part has other names for its blank nodes.
        goes = [not Graph(part).without(self._removed) if part[1:] else bool(gone.intersection(part)) for part in parts]
        if len({t for part, going in zip(parts, goes, strict=True) if going for t in part}) != len(gone):
            return None
        return [
            in_place and self._replacement(part) if going else True for part, going in zip(parts, goes, strict=True)
        ]

    def _is_repeated(self, triple: Triple, block: Block) -> bool:
        return self._homes.get(triple, block.start) != block.start

    def _replacement(self, part: list[Triple]) -> Replacement:
        """A new label or parent goes where the old one stood, which is where a reader of the diff looks."""
        for triple in self.added if len(part) == 1 else ():
            if triple[:2] == part[0][:2] and not is_blank(triple[2]):
                self.added.remove(triple)
                return triple
        return False


def _labelled(triples: list[Triple], text: str, block: Block) -> list[Triple]:
    """The file's own blank node labels stay. The parser has made up the others at random."""
    labels, own = BlankNodeLabels(triples, text), text[block.start : block.end]
    return relabelled(triples, cache(lambda node: node if node[2:] in own else labels(node)))
