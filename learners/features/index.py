"""All that is known of an ontology before a term is put to it."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import Tensor, nn

from kg.model.concept import IS_A
from learners.features.composition import Composition
from learners.features.projection import Lens
from learners.features.substitutions import learn_substitutions
from learners.features.vocabulary import Vocabulary
from learners.ml.arrays import Floats, Sparse, best_of, members, unit
from learners.ml.encoder import Encoder
from learners.names import words_of
from learners.ontology import RELATIONS, Ontology

_NO_WORD = "0x0"  # keeps the vocabulary of definitions from being empty


class Lexicon:
    def __init__(
        self, ontology: Ontology, encoder: Encoder, seed: int = 0, lenses: Mapping[str, Tensor] | None = None
    ) -> None:
        """`lenses` spares tuning them again."""
        texts = [name.text for name in ontology.names]
        self.ontology = ontology
        self.graph = graph = ontology.graph
        self.vocabulary = Vocabulary(texts, encoder)
        self.names = names = self.vocabulary.read(texts)
        self.substitutions = learn_substitutions(names, graph)
        self.composition = Composition(texts, graph)
        self.same = Lens(names, sides=1)
        self.towards = {relation: Lens(names, sides=2) for relation in RELATIONS if graph.targets[relation].nnz}
        self.lenses = nn.ModuleList([self.same, *self.towards.values()])
        if lenses is None:
            self._tune(seed)
        else:
            self.lenses.load_state_dict(lenses)

        self.meanings = self.same.view(names)
        self.as_targets = {relation: lens.view(names, -1, graph.labels) for relation, lens in self.towards.items()}
        self.label_meanings = self.meanings[graph.labels]
        self.label_vectors = names.vectors[graph.labels]
        self.centres = {relation: unit(graph.sources[relation] @ self.label_meanings) for relation in RELATIONS}
        self.spellings = Sparse(names.spellings.T)
        self.own_words = Sparse((graph.names @ names.bags).sign())
        definitions = [ontology.definitions.get(iri, "") for iri in graph.iris]
        self.defining_words = self.vocabulary.bags(definitions)
        self._in_definitions = TfidfVectorizer(analyzer=words_of, dtype=np.float32)  # which have words that no name has
        self._definitions = self._in_definitions.fit_transform([*definitions, _NO_WORD]).T.tocsr()[:, :-1]
        self.children_words = Sparse((graph.sources[IS_A] @ self.own_words).sign())
        self.holders = Sparse(names.bags.T)

    def likeness_to_definitions(self, texts: Sequence[str]) -> Floats:
        return (self._in_definitions.transform(texts) @ self._definitions).toarray()

    def _tune(self, seed: int) -> None:
        graph, rng = self.graph, np.random.default_rng(seed)
        one, other = graph.synonym_pairs()
        chosen = best_of(one, rng.random(len(one), np.float32), len(graph.owners))
        chosen = chosen[chosen >= 0]
        self.same.tune(self.names, one[chosen], other[chosen], graph.owners, seed)
        for relation, lens in self.towards.items():
            sources, targets = members(graph.targets[relation], graph.owners)
            lens.tune(self.names, sources, graph.labels[targets], graph.owners, seed)
