"""Classification for a workspace. Every answer follows the latest revision."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from consumers.classification import model_cache
from consumers.classification.batch import Batch, FeatureCache
from consumers.classification.ensemble import VIEWS, Ensemble, ViewClassifier
from consumers.classification.examples import check
from consumers.classification.index import Index, Indexer
from consumers.classification.models import ModelKind
from consumers.classification.results import Answer, Degree, degrees_in, quotes_at
from consumers.classification.rule_induction import induce_rules
from consumers.classification.rules import RuleClassifier
from consumers.classification.texts import AnalysedText, Span, duplicate_key
from consumers.classification.views import ConceptView, EmbeddingView, FeatureView, TopicView
from kg.curation.changes.input_validation import checked_name
from kg.documents.document import Document
from kg.documents.prose import legible
from kg.errors import Hint, InputError, NotFoundError
from kg.progress import SILENT, Progress
from kg.storage.journal.schemes import Example, Rule, Scheme
from kg.workspace import Workspace

_MOST_CONCEPTS, _MOST_PASSAGES = 5, 3


class Classifier:
    """Classifies documents by a workspace's schemes. Threads may share it."""

    def __init__(self, workspace: Workspace, progress: Progress = SILENT) -> None:
        self.workspace = workspace
        self.cache = FeatureCache(workspace.cache / "archive.sqlite")
        self._models = workspace.cache / "classifiers"
        self.progress = progress
        self._lock = threading.Lock()
        self._indexer: Indexer | None = None
        self._last: tuple[dict[type[FeatureView], Path], Ensemble, ViewClassifier] | None = (
            None  # a model, after its files
        )

    def scheme(self, name: str = "") -> Scheme:
        """The stored one of this name, or else the only one."""
        names = self.workspace.schemes.names()
        if not names:
            raise NotFoundError("No classes are defined.", hint=Hint.DEFINE_SCHEME)
        if not name and len(names) > 1:
            raise InputError(f"Say which scheme is meant: {', '.join(names)}.")
        return self.workspace.schemes.get(name or names[0])

    def documents(
        self, paths: Iterable[Path] = (), text_column: str | None = None, encoding: str | None = None
    ) -> list[AnalysedText]:
        """Those of the files, or else all that the workspace has read before, for the learners or here."""
        library, classified = self.workspace.library, self.workspace.classified
        if paths := list(paths):
            return list(map(AnalysedText.of, classified.add(paths, text_column, self.progress, encoding)))
        held = {(one.document.name, one.key): one for one in map(AnalysedText.of, classified.all())}
        keys = {key for _, key in held}
        learnt = (AnalysedText.of(library.get(digest)) for digest in library.digests(from_files=True))
        if not (texts := [*held.values(), *(one for one in learnt if one.key not in keys)]):
            raise InputError("The workspace holds no documents yet. Give some.")
        return texts

    def batch(self, texts: Sequence[AnalysedText], *, keep: bool = True) -> Batch:
        """Unless `keep`, nothing of the texts is stored."""
        encoder = self.workspace.settings.learning.encoder
        return Batch(texts, self._current_indexer(), self.cache if keep else None, encoder, self.progress)

    def index(self, batch: Batch) -> list[list[Degree]]:
        return [degrees_in(batch.indexes[row], text, batch.indexer) for row, text in enumerate(batch.texts)]

    def classify(self, batch: Batch, scheme: Scheme, least_score: float = 0) -> list[Answer]:
        """A document whose best class scores below `least_score` is left unassigned."""
        if scheme.examples:
            return self._by_examples(batch, scheme, least_score)
        rules, answers = RuleClassifier(scheme.rules, batch.indexer), []
        for row, text in enumerate(batch.texts):
            held = rules.holding(batch.indexes[row])
            (label, entries), scores = next(iter(held.items())), {label: len(own) for label, own in held.items()}
            fits = len(entries) >= max(least_score, 1)
            answers.append(_answer(text, label if fits else None, dict(scores), entries, None, batch.indexer))
        return answers

    def trained(self, scheme: Scheme, indexer: Indexer | None = None) -> tuple[Ensemble, ViewClassifier]:
        """With the index's own classifier, which names the concepts of a class whatever the model."""
        indexer, encoder = indexer or self._current_indexer(), self.workspace.settings.learning.encoder
        kinds = VIEWS[ModelKind(scheme.model or ModelKind.COMBINED)]
        topic = EmbeddingView if EmbeddingView in kinds else TopicView
        needed: list[type[FeatureView]] = [*kinds, topic, ConceptView]
        files = {kind: model_cache.file_for(self._models, kind, scheme.digest, indexer, encoder) for kind in needed}
        with self._lock:
            if self._last is None or self._last[0] != files:
                check(scheme.examples)  # some may have gone with their documents
                batch, labels = self._examples(scheme, indexer)
                targets = (np.array(labels)[:, None] == np.array(scheme.labels)).astype(np.float32)
                members = {kind: model_cache.load_or_train(file, kind, batch, targets) for kind, file in files.items()}
                self._last = (
                    files,
                    Ensemble([members[kind] for kind in kinds], members[topic], targets),
                    members[ConceptView],
                )
            return self._last[1:]

    def rules_of(self, scheme: Scheme) -> tuple[Rule, ...]:
        """Its own, or those that its examples suggest."""
        if not scheme.examples:
            return scheme.rules
        batch, labels = self._examples(scheme)
        return induce_rules(batch.indexes, labels, batch.indexer)

    def define(self, scheme: Scheme) -> float | None:
        """Stores it, once it has been trained. Returns its accuracy, if it has examples enough to tell."""
        scheme = replace(scheme, name=checked_name(scheme.name, "A scheme's name"))
        accuracy = self.trained(scheme)[0].accuracy if scheme.examples else None
        self.workspace.schemes.put(scheme)
        return accuracy

    def add_example(self, scheme: Scheme, text: str, label: str, name: str) -> str:
        """Returns the class, as the scheme spells it."""
        if not scheme.examples:
            raise InputError(f"The scheme “{scheme.name}” is defined by rules, and takes no examples.")
        if not text.strip():
            raise InputError("An example needs a text.")
        label = " ".join(label.split())
        label = next((known for known in scheme.labels if known.casefold() == label.casefold()), label)
        example = Example(label, name, legible(text).strip())
        check([*(one for one in scheme.examples if one.text != example.text), example])
        self.workspace.schemes.add_example(scheme.name, example)
        return label

    def _current_indexer(self) -> Indexer:
        indexer = Indexer(self.workspace)
        if self._indexer is None or self._indexer.version != indexer.version:
            self._indexer = indexer
        return self._indexer

    def _examples(self, scheme: Scheme, indexer: Indexer | None = None) -> tuple[Batch, list[str]]:
        """Copies count once in each class that they have."""
        distinct = {(duplicate_key(one.text), one.label): one for one in scheme.examples}.values()
        batch = self.batch([AnalysedText.of(Document(one.name, one.text)) for one in distinct])
        return replace(batch, indexer=indexer or batch.indexer), [one.label for one in distinct]

    def _by_examples(self, batch: Batch, scheme: Scheme, least_score: float) -> list[Answer]:
        model, member = self.trained(scheme, batch.indexer)
        predict, answers = model.predict(batch), []
        chosen, examples = predict.probabilities.argmax(1).tolist(), {one.text for one in scheme.examples}
        weights = member.state["coefficients"] * member.state["idf"][:, None]
        for row, (text, passage) in enumerate(zip(batch.texts, model.best_passages(batch, chosen), strict=True)):
            index, probabilities = batch.indexes[row], predict.probabilities[row]
            support = index["degree"] * weights[index["concept"], chosen[row]]
            # Concepts that the text names explain better than those that its words only suggest.
            support[(index["end"] == 0) & bool((support[index["end"] > 0] > 0).any())] = 0
            strongest = np.argsort(-support, kind="stable")[: min(_MOST_CONCEPTS, (support > 0).sum())]
            scores = {
                scheme.labels[one]: round(float(probabilities[one]), 3)
                for one in np.argsort(-probabilities, kind="stable")
            }
            fits = (text.text in examples or not predict.is_outlier[row]) and probabilities.max() >= least_score
            label = scheme.labels[chosen[row]] if fits else None
            answers.append(_answer(text, label, scores, index[strongest], passage, batch.indexer))
        return answers


def _answer(
    text: AnalysedText,
    label: str | None,
    scores: dict[str, float],
    entries: Index,
    passage: Span | None,
    indexer: Indexer,
) -> Answer:
    """Nothing decided for a document that is left unassigned."""
    around = [text.sentence_at(start) for _, _, start, end in entries.tolist() if end]
    passages = quotes_at([passage, *around] if passage else around, text)[:_MOST_PASSAGES]
    return {
        "document": text.document.name,
        "class": label,
        "score": max(scores.values()),
        "scores": scores,
        "concepts": degrees_in(entries, text, indexer) if label else [],
        "passages": passages if label else [],
    }
