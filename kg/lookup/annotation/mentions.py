"""Where the documents speak of a concept."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg.lookup.annotation.recogniser import Recogniser
from kg.model.concept import EXACT, Name
from kg.model.names import WORD, unqualified
from kg.model.proposal import Evidence
from kg.storage.database import Database
from kg.storage.journal.documents import Library

_PASSAGE = re.compile(r"\S.{0,500}?(?:[.!?](?=\s+\W?[A-Z])|$)|\S.{0,500}(?=\s)|\S{1,500}", re.MULTILINE)
_MOST_TRIED = 300  # passages that have a name's words, which the recogniser may then turn down
_MOST_NAMES = 50


class Mentions:
    """A full-text index of the stored documents' passages."""

    def __init__(self, path: Path, library: Library) -> None:
        self._db = Database(path)
        self._library = library

    def catch_up(self) -> None:
        """A document's text never changes, so only new ones are read."""
        if self._db.value("PRAGMA user_version") == (newest := self._library.newest()):
            return
        with self._db.transaction():
            columns = "text, document UNINDEXED, start UNINDEXED, tokenize='porter unicode61'"
            self._db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5({columns})")
            if (last := self._db.value("PRAGMA user_version")) > newest:  # the journal is an earlier copy
                self._db.execute("DELETE FROM passages")
                last = 0
            for number, text in self._library.texts(last, newest):
                rows = ((passage[0], number, passage.start()) for passage in _PASSAGE.finditer(text))
                self._db.connection.executemany("INSERT INTO passages VALUES (?, ?, ?)", rows)
            self._db.execute(f"PRAGMA user_version = {newest}")

    def of(self, names: Sequence[Name]) -> Iterator[Evidence]:
        """The first passage of each document that has a label or an exact synonym."""
        names = [name for name in names if name.scope in ("label", EXACT)][:_MOST_NAMES]
        phrases = {f'"{" ".join(words)}"' for name in names if (words := WORD.findall(unqualified(name.text)))}
        if not phrases or not self._library.newest():
            return
        self.catch_up()
        recogniser, quoted = Recogniser(names), set[object]()
        query = f"SELECT text, document, start FROM passages WHERE text MATCH ? LIMIT {_MOST_TRIED}"
        for text, number, start in self._db.execute(query, " OR ".join(sorted(phrases))).fetchall():
            if quoted.isdisjoint((number, text)) and (
                marks := tuple((one.start, one.end) for one in recogniser.find(text))
            ):
                quoted.update((number, text))
                if document := self._library.counting(number):
                    source = (document.citation, document.page_at(start), document.title)
                    yield Evidence(document.name, document.digest, text, marks, *source)
