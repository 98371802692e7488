"""Each document's parse and annotation, cached so that no run works them out twice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from kg.documents.document import Document
from kg.model.names import primary_language
from kg.progress import Progress
from kg.storage.database import Database
from kg.storage.journal.documents import Library
from learners.extraction.annotation import DocumentAnnotation, DocumentAnnotator
from learners.extraction.dask_parsing import Batch, Unparsed, parse_on_cluster
from learners.extraction.parsing import Parse, parse_texts, version_of

_CHARACTERS_AT_ONCE = 50_000


class ParseCache:
    """One entry for each step and document, which is valid only for the version that made it."""

    def __init__(self, library: Library, cache: Path, language: str, progress: Progress) -> None:
        self.library, self._progress = library, progress
        # Removing a document and upgrading a workspace find this file and its table by these names.
        self._db = Database(cache / f"notes-{primary_language(language)}.sqlite")
        self._db.execute("CREATE TABLE IF NOT EXISTS notes (step, digest, version, note, UNIQUE (step, digest))")
        self._db.execute("CREATE INDEX IF NOT EXISTS notes_by_version ON notes (step, version, digest)")

    def missing(self, step: str, version: str, digests: Sequence[str]) -> list[str]:
        done = set(self._db.column("SELECT digest FROM notes WHERE step = ? AND version = ?", step, version))
        return [digest for digest in digests if digest not in done]

    def store(self, step: str, version: str, entries: Iterable[tuple[str, str]]) -> None:
        with self._db.transaction():
            self._db.insert("REPLACE INTO notes", [(step, digest, version, entry) for digest, entry in entries])

    def parse(self, digests: Sequence[str], model: str, scheduler: str | None) -> None:
        version = version_of(model)
        missing = self.missing("parse", version, digests)
        batches = self._batches(missing)
        if scheduler:
            parsed = parse_on_cluster(batches, model, scheduler)
        else:
            parsed = ((own, parse_texts(texts, model, emphasised)) for own, texts, emphasised in batches)
        self._store_all("parse", version, parsed, len(missing), "Parsing documents")

    def annotate(self, digests: Sequence[str], make_annotator: Callable[[], DocumentAnnotator], version: str) -> None:
        if not (missing := self.missing("reading", version, digests)):
            return
        annotator = make_annotator()
        annotated = (
            (own, annotator.annotate(texts, list(map(self.parse_of, own)))) for own, texts, _ in self._batches(missing)
        )
        self._store_all("reading", version, annotated, len(missing), "Extracting relations")

    def document(self, digest: str) -> Document:
        return self.library.get(digest)

    def parse_of(self, digest: str) -> Parse:
        return Parse.from_json(self._entry("parse", digest))

    def annotation_of(self, digest: str) -> DocumentAnnotation:
        return DocumentAnnotation.from_json(self._entry("reading", digest))

    def _entry(self, step: str, digest: str) -> str:
        return str(self._db.value("SELECT note FROM notes WHERE step = ? AND digest = ?", step, digest))

    def _store_all(self, step: str, version: str, batches: Iterator[Batch], count: int, title: str) -> None:
        def stored() -> Iterator[str]:
            for digests, entries in batches:
                self.store(step, version, zip(digests, entries, strict=True))
                yield from digests

        for _ in self._progress.track(stored(), title, count) if count else batches:
            pass

    def _batches(self, digests: Sequence[str]) -> Iterator[Unparsed]:
        batch: Unparsed = ([], [], [])
        for digest in digests:
            document = self.document(digest)
            batch[0].append(digest)
            batch[1].append(document.text)
            batch[2].append(document.emphasised)
            if sum(map(len, batch[1])) >= _CHARACTERS_AT_ONCE:
                yield batch
                batch = ([], [], [])
        if batch[0]:
            yield batch
