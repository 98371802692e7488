"""What has been worked out for each document, kept so that no run does it twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from kg.documents.document import Document
from kg.model.names import primary_language
from kg.progress import Progress
from kg.storage.database import Database
from kg.storage.journal.documents import Library
from learners.extraction.annotation import Reader, Reading
from learners.extraction.dask_parsing import Batch, parse_on_cluster
from learners.extraction.parsing import Parse, parse_texts, version_of

_CHARACTERS_AT_ONCE = 50_000


class Notes:
    """Each step has one note for a document, which is good only for the version that made it."""

    def __init__(self, library: Library, cache: Path, language: str, progress: Progress) -> None:
        self.library, self._progress = library, progress
        self._db = Database(cache / f"notes-{primary_language(language)}.sqlite")
        self._db.execute("CREATE TABLE IF NOT EXISTS notes (step, digest, version, note, UNIQUE (step, digest))")
        self._db.execute("CREATE INDEX IF NOT EXISTS notes_by_version ON notes (step, version, digest)")

    def lacking(self, step: str, version: str, digests: Sequence[str]) -> list[str]:
        done = set(self._db.column("SELECT digest FROM notes WHERE step = ? AND version = ?", step, version))
        return [digest for digest in digests if digest not in done]

    def keep(self, step: str, version: str, notes: Iterable[tuple[str, str]]) -> None:
        with self._db.transaction():
            self._db.insert("REPLACE INTO notes", [(step, digest, version, note) for digest, note in notes])

    def parse(self, digests: Sequence[str], pipeline: str, scheduler: str | None) -> None:
        version = version_of(pipeline)
        lacking = self.lacking("parse", version, digests)
        batches = self._batches(lacking)
        if scheduler:
            parsed = parse_on_cluster(batches, pipeline, scheduler)
        else:
            parsed = ((own, parse_texts(texts, pipeline)) for own, texts in batches)
        self._keep_all("parse", version, parsed, len(lacking), "Parsing documents")

    def read(self, digests: Sequence[str], make_reader: Callable[[], Reader], version: str) -> None:
        if not (lacking := self.lacking("reading", version, digests)):
            return
        reader = make_reader()
        read = ((own, reader.read(texts, list(map(self.parse_of, own)))) for own, texts in self._batches(lacking))
        self._keep_all("reading", version, read, len(lacking), "Reading sentences")

    def document(self, digest: str) -> Document:
        return self.library.get(digest)

    def parse_of(self, digest: str) -> Parse:
        return Parse.from_json(self._note("parse", digest))

    def reading_of(self, digest: str) -> Reading:
        return Reading.from_json(self._note("reading", digest))

    def _note(self, step: str, digest: str) -> str:
        return str(self._db.value("SELECT note FROM notes WHERE step = ? AND digest = ?", step, digest))

    def _keep_all(self, step: str, version: str, batches: Iterator[Batch], count: int, title: str) -> None:
        def kept() -> Iterator[str]:
            for digests, notes in batches:
                self.keep(step, version, zip(digests, notes, strict=True))
                yield from digests

        for _ in self._progress.track(kept(), title, count) if count else batches:
            pass

    def _batches(self, digests: Sequence[str]) -> Iterator[Batch]:
        batch: Batch = ([], [])
        for digest in digests:
            batch[0].append(digest)
            batch[1].append(self.library.get(digest).text)
            if sum(map(len, batch[1])) >= _CHARACTERS_AT_ONCE:
                yield batch
                batch = ([], [])
        if batch[0]:
            yield batch
