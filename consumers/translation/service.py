"""Translation for a workspace. Every answer follows the latest revision and the latest correction."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from consumers.translation import models
from consumers.translation.bilingual import BilingualFile
from consumers.translation.languages import LanguagePair
from consumers.translation.memory import TranslationMemory, stored_units, tidy
from consumers.translation.neural import TranslationModel
from consumers.translation.terminology import Terminology
from consumers.translation.translator import Translation, translate
from kg.errors import InputError, LimitError
from kg.progress import SILENT, Progress
from kg.storage.journal.translations import Unit
from kg.workspace import Workspace

MAX_CHARACTERS = 5_000_000
MAX_UNIT_CHARACTERS = 10_000


class Translator:
    """Translates with a workspace's terms, memory and models. Threads may share it, and take turns."""

    def __init__(self, workspace: Workspace, progress: Progress = SILENT) -> None:
        self._workspace = workspace
        self._progress = progress
        self._lock = threading.Lock()
        self._model = lru_cache(maxsize=2)(self._load_model)
        self._memory = lru_cache(maxsize=2)(self._load_memory)

    def translate(
        self,
        text: str,
        source: str,
        target: str,
        *,
        model: str = "",
        memories: Sequence[Path] = (),
        encoding: str | None = None,
    ) -> Translation:
        """`memories` count beside the workspace's, for this text only."""
        pair = LanguagePair.of(source, target)
        if len(text) > MAX_CHARACTERS:
            raise LimitError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")
        name, terminology = model or models.chosen(self._workspace, pair), Terminology(self._workspace, pair)
        extra = tuple(
            unit for file in memories for unit in BilingualFile.read(file, self._progress, encoding).units(pair)
        )
        if not terminology.has_names:
            self._progress.warn(f"The ontology has no names in “{pair.source}”, so no terms are found.")
        with self._lock:
            memory = self._memory(pair, self._workspace.translations.version, extra)
            return translate(
                text, terminology, memory, lambda: self._model(name, models.version_of(name), pair), self._progress
            )

    def correct(self, sentence: str, translation: str, source: str, target: str, translator: str) -> Unit:
        """From now on this is the sentence's translation, and a pattern for others like it."""
        unit = Unit(tidy(sentence), tidy(translation), translator, is_correction=True)
        if not all(0 < len(text) <= MAX_UNIT_CHARACTERS for text in (unit.source, unit.target)):
            raise InputError(f"A sentence and its translation each need from 1 to {MAX_UNIT_CHARACTERS:,} characters.")
        self._workspace.translations.add(*LanguagePair.of(source, target), [unit])
        return unit

    def _load_model(self, name: str, _version: int, pair: LanguagePair) -> TranslationModel:
        return models.load(name, pair, self._progress)

    def _load_memory(self, pair: LanguagePair, _version: object, extra: tuple[Unit, ...]) -> TranslationMemory:
        return TranslationMemory(stored_units(self._workspace.translations, pair, extra))
