"""Everything that the features need of an ontology, computed once for all terms."""

from collections.abc import Mapping

import numpy as np
from torch import Tensor, nn

from kg.model.concept import IS_A
from learners.features.composition import NameComposition
from learners.features.definitions import DefinitionIndex
from learners.features.projection import Projection
from learners.features.substitutions import learn_substitutions
from learners.features.vocabulary import Vocabulary
from learners.ml.arrays import Sparse, best_of, members, unit
from learners.ml.encoder import Encoder
from learners.ontology import RELATIONS, OntologyView


class OntologyIndex:
    """An ontology's names as vectors and bags of words, with the projections and word statistics fitted to them."""

    def __init__(
        self, ontology: OntologyView, encoder: Encoder, seed: int = 0, projections: Mapping[str, Tensor] | None = None
    ) -> None:
        """`projections` is their saved state, which spares fitting them."""
        texts = [name.text for name in ontology.names]
        self.ontology, self.encoder = ontology, encoder
        self.graph = graph = ontology.graph
        self.vocabulary = Vocabulary(texts, encoder)
        self.names = names = self.vocabulary.read(texts)
        self.substitutions = learn_substitutions(names, graph)
        self.composition = NameComposition(texts, graph)
        self.synonym_projection = Projection(names, sides=1)
        self.relation_projections = {
            relation: Projection(names, sides=2) for relation in RELATIONS if graph.targets[relation].nnz
        }
        self.projections = nn.ModuleList([self.synonym_projection, *self.relation_projections.values()])
        if projections is None:
            self._fit_projections(seed)
        else:
            self.projections.load_state_dict(projections)

        self.name_embeddings = self.synonym_projection.project(names)
        self.as_targets = {
            relation: projection.project(names, -1, graph.labels)
            for relation, projection in self.relation_projections.items()
        }
        self.label_embeddings = self.name_embeddings[graph.labels]
        self.label_vectors = names.vectors[graph.labels]
        self.centroids = {relation: unit(graph.sources[relation] @ self.label_embeddings) for relation in RELATIONS}
        self.spellings = Sparse(names.spellings.T)
        self.word_counts = Sparse(graph.names @ names.bags)  # for each concept, its names with each word
        self.own_words = Sparse(self.word_counts.sign())
        definitions = [ontology.definitions.get(iri, "") for iri in graph.iris]
        self.defining_words = self.vocabulary.bags(definitions)
        self.definitions = DefinitionIndex(ontology)
        self.children_words = Sparse((graph.sources[IS_A] @ self.own_words).sign())
        self.holders = Sparse(names.bags.T)

    def _fit_projections(self, seed: int) -> None:
        graph, rng = self.graph, np.random.default_rng(seed)
        one, other = graph.synonym_pairs()
        chosen = best_of(one, rng.random(len(one), np.float32), len(graph.owners))
        chosen = chosen[chosen >= 0]
        self.synonym_projection.fit(self.names, one[chosen], other[chosen], graph.owners, seed)
        for relation, projection in self.relation_projections.items():
            sources, targets = members(graph.targets[relation], graph.owners)
            projection.fit(self.names, sources, graph.labels[targets], graph.owners, seed)
