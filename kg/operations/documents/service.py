"""All documents that a workspace holds, whether for the learners or for classifying."""

import fcntl
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kg.documents.document import Document
from kg.errors import RefusedError
from kg.operations.documents import caches, erasure
from kg.operations.documents.catalogue import Catalogue, StoredDocument
from kg.progress import SILENT, Progress
from kg.reasoning.state import Current


@dataclass(frozen=True)
class Removed:
    """How much went with the documents that were removed."""

    documents: int
    proposals: int  # that rested on them alone
    examples: int  # of classification schemes, with the same text

    def __str__(self) -> str:
        examples = f" Examples of classes with their text: {self.examples:,}." * bool(self.examples)
        return (
            f"Documents removed: {self.documents:,}. Proposals that rested on them alone: {self.proposals:,}.{examples}"
        )


class Documents:
    """Lists, replaces and removes a workspace's documents, under their lock."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._folder = current.folder
        self._db = current.folder.database
        self._catalogue = Catalogue(self._db)

    def find(self, text: str = "", limit: int = -1, offset: int = 0) -> list[StoredDocument]:
        """Those with this text in their name, title or citation, newest first."""
        return self._catalogue.find(text, limit, offset)

    def __len__(self) -> int:
        return self._catalogue.count()

    def get(self, digest: str) -> Document:
        return self._folder.classified.get(digest) or self._folder.library.get(digest)

    def remove(self, names: Iterable[str], *, paths: bool = False) -> Removed:
        """By name, citation or ID and, with `paths`, by file or folder. Their copies and earlier versions go too."""
        with self._locked(fcntl.LOCK_EX | fcntl.LOCK_NB):
            known = self._catalogue.names()
            digests = set[str]().union(*(known.digests(name, may_be_path=paths) for name in names))
            return self._erase(self._catalogue.with_versions(digests))

    def namesakes(self, files: Sequence[Path]) -> Counter[str]:
        """For each name of these files, how many other files of that name the workspace holds."""
        found = {(file.name, content) for file, _, content in self._catalogue.namesakes(files)}
        return Counter(name for name, _ in sorted(found))

    @contextmanager
    def replacing(
        self,
        files: Sequence[Path],
        text_column: str | None = None,
        progress: Progress = SILENT,
        encoding: str | None = None,
    ) -> Iterator[None]:
        """For reading the files. Each that is read then takes the place of its namesakes, and of their quotes."""
        earlier = [(file, path) for file, path, _ in self._catalogue.namesakes(files)]
        yield
        with self._locked(fcntl.LOCK_EX):
            read = {file for file in files if self._catalogue.of_file(file)}
            if paths := {path for file, path in earlier if file in read}:
                # One that comes for classifying must take the learners' copy's place too.
                if learnt := sorted(
                    {file for file, path in earlier if file in read and self._catalogue.is_learnt(path)}
                ):
                    self._folder.library.add(learnt, text_column, SILENT, encoding)
                newer = set().union(*map(self._catalogue.of_file, read))
                progress.warn(f"Replaced. {self._erase(self._catalogue.only_in(paths) - newer, newer, paths)}")

    def other_lists(self, current: Document) -> set[str]:
        """The IDs of the stored lists of terms that have its name and other terms."""
        return self._catalogue.lists_named(current.name) - {current.digest}

    def replace_lists(self, current: Document) -> None:
        with self._locked(fcntl.LOCK_EX):
            self._erase(self.other_lists(current), [current.digest])

    def forget_classified(self) -> int:
        """Returns how many there were. Those that the learners have too stay theirs."""
        with self.clearing_classification():
            return self._folder.classified.clear()

    @contextmanager
    def clearing_classification(self) -> Iterator[None]:
        """For removing classified documents or a scheme's examples, whose words the indexes and models hold too."""
        with self._locked(fcntl.LOCK_EX | fcntl.LOCK_NB):
            caches.clear_classification(self._folder.derived)
            yield
            erasure.clear_free_space(self._db)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """For work that stores something of the documents. None is removed meanwhile."""
        with self._locked(fcntl.LOCK_SH):
            yield

    def _erase(self, digests: Collection[str], newer: Collection[str] = (), paths: Collection[bytes] = ()) -> Removed:
        """The caches go first: after a crash, a document that is not listed any more must have left no trace."""
        folder, concepts = self._folder, self._current.state.concepts if self._folder.journal.revision else None
        caches.clear(folder.derived, digests, concepts)
        with self._db.transaction():
            proposals = erasure.drop_quotes(folder, digests, newer)
            examples = erasure.drop_examples(self._db, digests)
            erasure.drop_documents(folder, digests, paths)
            folder.proposals.signals.note_decision()
        caches.clear_mentions(folder.derived)  # again, as a page may have asked for them meanwhile
        erasure.clear_free_space(self._db)
        return Removed(len(digests), proposals, examples)

    @contextmanager
    def _locked(self, how: int) -> Iterator[None]:
        descriptor = os.open(self._folder.path / "documents.lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            try:
                fcntl.flock(descriptor, how)
            except BlockingIOError:
                raise RefusedError("The documents are being worked on. Wait for that to end, or cancel it.") from None
            yield
        finally:
            os.close(descriptor)
