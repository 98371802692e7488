"""What a term's last words say about its parent: a "splash cymbal" is a cymbal, and hardly a "… drum"."""

from collections import Counter
from functools import cached_property

from kg.model.concept import IS_A
from learners.ml.arrays import row_of
from learners.names import endings, head_of
from learners.ontology import OntologyView


class HeadWords:
    """The head words of an ontology's labels, and how far they follow its hierarchy."""

    def __init__(self, ontology: OntologyView) -> None:
        self._ontology, self._graph = ontology, ontology.graph
        self._by_parent: dict[str, Counter[str]] = {}

    def suffix_concept(self, text: str) -> str | None:
        """The concept whose name is the longest end of the term."""
        return next(filter(None, map(self._ontology.owners.get, endings(text))), None)

    def of_children(self, parent: str) -> Counter[str]:
        if parent not in self._by_parent:
            graph = self._graph
            children = row_of(graph.sources[IS_A], graph.numbers[parent])
            self._by_parent[parent] = Counter(head_of(self._ontology.label(graph.iris[child])) for child in children)
        return self._by_parent[parent]

    @cached_property
    def reliability(self) -> float:
        """Of the ontology's labels that end in another name, the share that lie below that concept."""
        suffixes = ((iri, self.suffix_concept(self._ontology.label(iri))) for iri in self._graph.iris)
        holds = [suffix in self._graph.above(iri) for iri, suffix in suffixes if suffix not in (None, iri)]
        return (sum(holds) + 4) / (len(holds) + 5)
