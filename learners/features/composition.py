"""Names that are built from other names. If an oboe is a woodwind, an "oboe reed" may be a "woodwind reed"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.model.concept import IS_A, PART_OF
from learners.ml.arrays import Sparse, from_cells, row_of
from learners.names import bag_of, words_of
from learners.ontology import ConceptGraph

_LONGEST_PART = 5  # words
_MAX_SUBSTITUTES = 60
DERIVATIONS = ("ending", "inner name", "with parent", "with ancestor", "with whole", "with sibling")


class NameComposition:
    """Finds the concepts whose names result from swapping a name inside a term for a related concept's."""

    def __init__(self, names: Sequence[str], graph: ConceptGraph) -> None:
        self._size = graph.size
        self._bags: list[list[frozenset[str]]] = [[] for _ in graph.iris]
        self._owners: dict[frozenset[str], list[int]] = defaultdict(list)
        for name, owner in zip(names, graph.owners.tolist(), strict=True):
            self._bags[owner].append(bag := bag_of(name))
            self._owners[bag].append(owner)
        parents, wholes = graph.targets[IS_A], graph.targets[PART_OF]
        self._parents, self._children = parents, graph.sources[IS_A]
        self._substitutes = {
            "with parent": parents,
            "with ancestor": graph.ancestors,
            "with whole": wholes + wholes @ wholes,
        }

    def derived(self, terms: Sequence[str]) -> dict[str, Sparse]:
        """For each of DERIVATIONS, the concepts that a term leads to, with the share of its words that is kept."""
        cells: dict[str, dict[tuple[int, int], float]] = {way: defaultdict(float) for way in DERIVATIONS}
        for row, term in enumerate(terms):
            for way, concept, share in self._derive(words_of(term)):
                cells[way][row, concept] = max(cells[way][row, concept], share)
        return {way: from_cells(own, (len(terms), self._size)) for way, own in cells.items()}

    def _derive(self, words: tuple[str, ...]) -> Iterator[tuple[str, int, float]]:
        for start in range(len(words)):
            for end in {len(words), *range(start + 1, min(start + _LONGEST_PART, len(words)) + 1)}:
                part, rest = frozenset(words[start:end]), frozenset(words[:start] + words[end:])
                for inner in self._owners.get(part, ()) if rest else ():
                    yield "ending" if end == len(words) else "inner name", inner, len(part) / len(words)
                    for way, substitutes in self._others(inner).items():
                        bags = (rest | bag for other in substitutes[:_MAX_SUBSTITUTES] for bag in self._bags[other])
                        found = (concept for bag in bags if bag != rest | part for concept in self._owners.get(bag, ()))
                        yield from ((way, concept, (len(rest) + 1) / len(words)) for concept in found)

    def _others(self, concept: int) -> dict[str, list[int]]:
        siblings = [child for parent in row_of(self._parents, concept) for child in row_of(self._children, parent)]
        return {way: row_of(matrix, concept) for way, matrix in self._substitutes.items()} | {"with sibling": siblings}
