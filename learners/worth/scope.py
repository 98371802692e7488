"""Signals of whether a term belongs in this ontology, and whether it is new there."""

from collections import Counter
from collections.abc import Sequence
from math import log, log1p

import numpy as np

from kg.lookup.annotation.words import stem
from kg.model.concept import IS_A, SYNONYM
from learners.extraction.candidates import CandidateTerm
from learners.extraction.corpus import Corpus
from learners.features.heads import HeadWords
from learners.features.similarity import cosines, top
from learners.genus import genus_of, names_in
from learners.ml.arrays import Sparse, pick, row_of
from learners.models.placement import Placement
from learners.models.prediction import IsImported, Predictor
from learners.names import head_and_modifier, head_of, key_of, words_of
from learners.worth.model import Signals, log_odds

_OF_NOVELTY = (
    "nearest label",
    "all but a label",
    "ends in a name",
    "stated synonym",
    "stated known kind",
    "known genus",
    "one word",
    "word inside names",
    "words inside names",
    "words in names",
    "cue: alias",
    "defined",
    "plural",
)
_NEAREST, _BATCH = 10, 1000


class ScopeSignals:
    """Compares terms with the ontology's names, and with those of them that the documents use.

    No signal describes the collection as a whole: from five fields, the model would only learn to tell them apart.
    """

    def __init__(
        self,
        predictor: Predictor,
        corpus: Corpus,
        candidates: Sequence[CandidateTerm],
        is_imported: IsImported,
        *,
        is_thesaurus: bool,
    ) -> None:
        """`candidates` are all of the documents', known or not."""
        self._predictor, self._corpus, self._index = predictor, corpus, predictor.index
        self._ontology = ontology = predictor.index.ontology
        self._heads, self._is_thesaurus = HeadWords(ontology), is_thesaurus
        self._imported = np.array(list(map(is_imported, ontology.graph.iris)))
        self._naming = Sparse(self._index.own_words.T)  # for each word, the concepts that have it in a name
        own = [name.text for name in ontology.names if not self._imported[ontology.graph.numbers[name.concept]]]
        self._name_heads = Counter(map(head_of, own))
        # Good and Turing's estimate of how often a new concept has a head word that no other has.
        by_concept = Counter(
            head for names in ontology.names_of.values() for head in {head_of(one.text) for one in names}
        )
        alone = sum(by_concept[head_of(ontology.label(iri))] == 1 for iri in ontology.names_of)
        self._surprise_of_new_head = -log((alone + 1) / (len(ontology.names_of) + 2))
        self._name_modifiers = Counter(stem(head_and_modifier(text)[1]) for text in own)
        self._used, self._known = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        self._before_names = Counter[str]()
        for candidate in candidates:
            parts = list(enumerate(map(stem, head_and_modifier(candidate.text))))
            self._used.update(parts)
            if key_of(candidate.text.partition(" ")[2]) in ontology.owners:
                self._before_names[parts[1][1]] += 1
            self._known.update(parts if candidate.key in ontology.owners else ())
        self._known_share = (self._known.total() + 1) / (self._used.total() + 20)

    def of(self, candidates: Sequence[CandidateTerm]) -> list[Signals]:
        texts = [candidate.text for candidate in candidates]
        likeness, vectors = self._predictor.likeness(texts), self._index.encoder.encode(texts, "Encoding terms")
        nearest, similarity = [], []
        for first in range(0, len(texts), _BATCH):
            to_labels = cosines(vectors[first : first + _BATCH], self._index.label_vectors)
            nearest.append(top(to_labels, _NEAREST))
            similarity.append(pick(to_labels, nearest[-1]))
        near, imported = np.vstack(similarity), self._imported[np.vstack(nearest)]
        columns = {
            "like the names": likeness,
            "unlike the names": likeness.clip(None, -2),
            "nearest label": near[:, 0],
            "all but a label": (near[:, 0] - 0.85).clip(0),
            "nearest labels": near.mean(1),
            "nearest labels are imported": imported.mean(1),
        }
        genera = [_genus_of(candidate) for candidate in candidates]
        of_genus = self._predictor.likeness([genus or "-" for genus in genera])
        columns |= {
            "has a genus": np.array(list(map(bool, genera))),
            "genus like the names": np.where(list(map(bool, genera)), of_genus, 0),
            "known with its genus": np.array([self._productivity(0, head_of(one)) if one else 0 for one in genera]),
            "genus of no name": np.array([bool(one) and not self._name_heads[head_of(one)] for one in genera]),
            "thesaurus": np.full(len(texts), self._is_thesaurus),
        }
        rows = np.column_stack(list(columns.values())).tolist()
        return [
            dict(zip(columns, row, strict=True)) | self._of_words(one)
            for one, row in zip(candidates, rows, strict=True)
        ]

    def of_novelty(self, signals: Signals, placement: Placement) -> Signals:
        """Of whether it names a concept that exists. `signals` are all its others."""
        parents, same = placement.ranked(IS_A), placement.ranked(SYNONYM)
        return {name: signals.get(name, 0) for name in _OF_NOVELTY} | {
            "ABI: known": placement.known,
            "ABI: best": log_odds(same[0][1] if same else 0, 0.02),
            "Re-DDBN: best": parents[0][1] if parents else 0,
            "Re-DDBN: imported": bool(parents) and self._imported[self._ontology.graph.numbers[parents[0][0]]],
        }

    def _of_words(self, candidate: CandidateTerm) -> Signals:
        graph, text, words = self._ontology.graph, candidate.text, words_of(candidate.text)
        head, modifier = map(stem, head_and_modifier(text))
        suffix = self._heads.suffix_concept(text)
        relations = self._corpus.relations_of(text)
        genera = (
            name
            for found, _ in candidate.term.definitions
            for name in names_in(found.definition, self._ontology.owners)
        )
        signals: Signals = {
            "ends in a name": bool(suffix),
            "ends in an imported name": bool(suffix and self._imported[graph.numbers[suffix]]),
            "ends in a broad name": log1p(graph.descendants[graph.numbers[suffix]]) if suffix else 0,
            "head of names": log1p(self._name_heads[head]),
            "head of no name": (not self._name_heads[head]) * self._surprise_of_new_head,
            "known with its head": self._productivity(0, head),
            "words in names": sum(word in self._index.vocabulary.numbers for word in words) / len(words),
            "known genus": any(name.is_genus for name in genera),
            "stated known kind": max([0, *(s.probability for (r, _), s in relations.items() if r == IS_A)]),
            "stated synonym": max([0, *(s.probability for (r, _), s in relations.items() if r == SYNONYM)]),
            "listed with names": self._corpus.share_listed(candidate.term),
        }
        inside = log1p(self._concepts_with(words))
        if len(words) == 1:
            return signals | {"word inside names": inside}
        return signals | {
            "words inside names": inside,
            "modifier before names": log1p(self._before_names[modifier]),
            "modifier before names, and in none": log1p(self._before_names[modifier])
            * (not self._name_modifiers[modifier]),
            "modifier of names": log1p(self._name_modifiers[modifier]),
            "known with its modifier": self._productivity(1, modifier),
        }

    def _productivity(self, role: int, word: str) -> float:
        """How much more often than usual the documents' phrases with this word are names."""
        return log((self._known[role, word] + 0.5) / (self._used[role, word] * self._known_share + 0.5))

    def _concepts_with(self, words: Sequence[str]) -> int:
        numbers = self._index.vocabulary.numbers
        if not all(word in numbers for word in words):
            return 0
        return len(set.intersection(*(set(row_of(self._naming, numbers[word])) for word in words)))


def _genus_of(candidate: CandidateTerm) -> str:
    """The commonest among those of its definitions."""
    genera = Counter(genus_of(found.definition).lower() for found, _ in candidate.term.definitions)
    heads = Counter(head_of(genus) for genus in genera.elements() if genus)
    return max(filter(None, genera), key=lambda genus: heads[head_of(genus)], default="")
