"""The concepts that a text speaks of, at the latest revision."""

import threading
from functools import lru_cache, partial

from kg.errors import InputError, LimitError
from kg.lookup.annotation.recogniser import Mention, Recogniser, by_concept
from kg.lookup.concepts import Concepts
from kg.memory import without_collection
from kg.model.axioms import iris_in
from kg.model.concept import Name
from kg.model.names import primary_language
from kg.storage.folder import Folder

MAX_CHARACTERS = 1_000_000


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise LimitError(f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it.")


class Annotator:
    """Finds concepts in texts, with a recogniser that follows the latest revision. Threads share it."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._latest: _Revision | None = None

    def annotate(
        self, concepts: Concepts, text: str, language: str, branch: str, *, longest: bool, rivals: bool
    ) -> list[Mention]:
        check_length(text)
        revision = self._revision(concepts)
        recogniser, wanted = revision.recogniser, primary_language(language.strip())
        if wanted and wanted not in recogniser.languages:
            choices = ", ".join(recogniser.languages)
            raise InputError(f"The ontology has no names in “{language}”. Name no language, or one of: {choices}.")
        among = revision.branch(branch) if branch.strip() else None
        return recogniser.annotate(text, partial(revision.label, language=language), wanted, among, longest, rivals)

    def languages(self, concepts: Concepts) -> list[str]:
        return self._revision(concepts).recogniser.languages

    def _revision(self, concepts: Concepts) -> "_Revision":
        with self._lock:
            if self._latest is None or self._latest.concepts is not concepts:
                self._latest = self._caught_up(concepts, self._latest)
            return self._latest

    @without_collection()
    def _caught_up(self, concepts: Concepts, last: "_Revision | None") -> "_Revision":
        # Read before the names, which may then be newer but never older.
        number = int(self._folder.index.meta("revision"))
        if last is None or last.concepts.profile != concepts.profile:
            return _Revision(concepts, number, Recogniser(concepts.live_names(), concepts.profile.language))
        return _Revision(concepts, number, last.recogniser.renamed(self._names_since(last, number, concepts)))

    def _names_since(self, last: "_Revision", number: int, concepts: Concepts) -> dict[str, list[Name]]:
        """All the names of each concept whose names may have changed."""
        changes = self._folder.journal.changes(last.number)
        axioms = [axiom for change in changes for axiom in (*change.delta.added, *change.delta.removed)]
        # An edit to a name that is a resource, as in SKOS-XL, need not mention its concept.
        is_plain = all(change.is_additive for change in changes) or all(a.subject in concepts for a in axioms)
        if number > last.number and is_plain and not any(change.is_import for change in changes):
            touched = {iri for axiom in axioms for iri in iris_in(axiom.subject, axiom.value)}
            return {iri: concepts.names_of(iri) if concepts.is_retired(iri) is False else [] for iri in touched}
        return {iri: [] for iri in last.recogniser.concepts} | by_concept(concepts.live_names())


class _Revision:
    def __init__(self, concepts: Concepts, number: int, recogniser: Recogniser) -> None:
        self.concepts, self.number, self.recogniser = concepts, number, recogniser
        self.label = lru_cache(maxsize=100_000)(concepts.label)
        self.branch = lru_cache(maxsize=16)(lambda name: concepts.hierarchy.branch(concepts.resolve(name)))
