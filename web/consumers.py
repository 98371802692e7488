"""The server's classifier and translator, and the limits on what requests may ask of them."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kg.concurrency import ConcurrencyLimit
from kg.documents.document import Document
from kg.errors import InputError, LimitError, naming
from kg.storage.journal.schemes import Scheme
from kg.workspace import Workspace

if TYPE_CHECKING:
    from consumers.classification.batch import Batch
    from consumers.classification.results import Answer, Clustering, Degree
    from consumers.classification.service import Classifier
    from consumers.translation.service import Translator
    from consumers.translation.translator import Translation

_AT_ONCE = 2
_WAIT_SECONDS = 2


class Consumers:
    """The classifier and the translator. Each is loaded by its first request, so lookups never wait for them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.limit = ConcurrencyLimit(_AT_ONCE, _WAIT_SECONDS, "Other texts are being worked on.")

    @cached_property
    def classifier(self) -> "Classifier":
        from consumers.classification.service import Classifier

        return Classifier(self._workspace)

    @cached_property
    def translator(self) -> "Translator":
        from consumers.translation.service import Translator

        return Translator(self._workspace)

    def classify(self, text: str, name: str = "", rules: str = "", least_score: float = 0) -> "Answer":
        from consumers.classification.rule_tables import rules_in

        if name and rules:
            raise InputError("Give a scheme or rules, and not both.")
        with self.limit, naming("rules"):
            given = rules_in(rules.removeprefix("\ufeff"), ".csv", self._workspace.concepts) if rules else None
            scheme = Scheme("", rules=given) if given else self.classifier.scheme(name)
            return self.classifier.classify(self._batch([text]), scheme, least_score)[0]

    def index(self, text: str) -> list["Degree"]:
        with self.limit:
            return self.classifier.index(self._batch([text]))[0]

    def cluster(self, texts: Sequence[str], count: int | None, *, merge: bool) -> "Clustering":
        from consumers.classification.clustering import cluster

        with self.limit:
            return cluster(self._workspace, self._batch(texts), count, merge=merge)

    def translate(self, text: str, source: str, target: str) -> "Translation":
        if len(text) > (most := self._workspace.settings.limits.translate_characters):
            raise LimitError(
                f"The text has {len(text):,} characters, and the limit is {most:,}. Split it, or use the command line."
            )
        with self.limit:
            return self.translator.translate(text, source, target)

    def _batch(self, texts: Sequence[str]) -> "Batch":
        from consumers.classification.texts import AnalysedText

        documents = (Document(str(number), text) for number, text in enumerate(texts, 1))
        return self.classifier.batch(list(map(AnalysedText.of, documents)), keep=False)
