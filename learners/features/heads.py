"""What a term's last words say about its parent: a "splash cymbal" is a cymbal, and hardly a "… drum"."""

from collections import Counter
from collections.abc import Container, Mapping
from functools import cached_property

from kg.model.concept import IS_A
from learners.ml.arrays import row_of
from learners.names import head_of, key_of, words_of
from learners.ontology import OntologyView

_USUAL_NOVELTY = 0.3  # the share of a concept's children that bring a head of their own
_PRIOR_CHILDREN = 2


class HeadWordPrior:
    """Adjusts the probabilities of a term's parents by its head word."""

    def __init__(self, ontology: OntologyView) -> None:
        self._ontology, self._graph = ontology, ontology.graph
        self._heads_by_parent: dict[str, tuple[set[str], float]] = {}

    def suffix_concept(self, text: str) -> str | None:
        """The concept whose name is the longest end of the term."""
        if (head_of(text),) != words_of(text)[-1:]:
            return None
        words = text.split()  # "semi-skimmed milk" is milk, but no skimmed milk
        keys = (key_of(" ".join(words[cut:])) for cut in range(1, len(words)))
        return next(filter(None, map(self._ontology.owners.get, keys)), None)

    def reweighted(self, text: str, parents: Mapping[str, float], stated: Container[str] = ()) -> dict[str, float]:
        """The probabilities of the term's parents, given its head. Those that were `stated` may have any head."""
        probabilities = {
            iri: probability * (1 if iri in stated else self._head_compatibility(text, iri))
            for iri, probability in parents.items()
        }
        if suffix_concept := self.suffix_concept(text):
            broader = {iri: probabilities[iri] for iri in self._graph.above(suffix_concept) if iri in probabilities}
            uncertainty = 1 - max(probabilities.values(), default=0)
            gain = uncertainty * self._specificity(suffix_concept) + max(broader.values(), default=0)
            probabilities |= {iri: probability * (1 - self._reliability) for iri, probability in broader.items()}
            probabilities[suffix_concept] = min(probabilities.get(suffix_concept, 0) + self._reliability * gain, 1)
        return probabilities

    def _specificity(self, concept: str) -> float:
        """The probability that it is not far too general as the parent of a kind of it."""
        number = self._graph.numbers[concept]
        children = len(row_of(self._graph.sources[IS_A], number))
        return float(((children + 1) / (self._graph.descendants[number] + 1)) ** 0.25)

    def _head_compatibility(self, text: str, parent: str) -> float:
        """Less than 1 if the parent's children share a few head words, and the term has another."""
        if parent not in self._heads_by_parent:
            self._heads_by_parent[parent] = self._children_heads(parent)
        heads, novelty = self._heads_by_parent[parent]
        return 1.0 if head_of(text) in heads else min(1.0, novelty / _USUAL_NOVELTY)

    def _children_heads(self, parent: str) -> tuple[set[str], float]:
        graph, label = self._graph, self._ontology.label
        children = [graph.iris[child] for child in row_of(graph.sources[IS_A], graph.numbers[parent])]
        counts = Counter(head_of(label(child)) for child in children)
        own = {head_of(name.text) for name in self._ontology.names_of[parent]}
        lone = sum(count == 1 and head not in own for head, count in counts.items())
        return own | set(counts), (lone + _PRIOR_CHILDREN * _USUAL_NOVELTY) / (len(children) + _PRIOR_CHILDREN)

    @cached_property
    def _reliability(self) -> float:
        """Of the ontology's labels that end in another name, the share that lie below that concept."""
        endings = ((iri, self.suffix_concept(self._ontology.label(iri))) for iri in self._graph.iris)
        holds = [
            suffix_concept in self._graph.above(iri)
            for iri, suffix_concept in endings
            if suffix_concept not in (None, iri)
        ]
        return (sum(holds) + 4) / (len(holds) + 5)
