"""The file of individuals, for a reasoner that changes a little of it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from kg.model.data import Term, Triple
from kg.model.vocabulary import TYPE
from kg.storage.database import Database
from kg.storage.derived.individuals.facts import UNTYPED, Premises, Typing
from kg.storage.derived.individuals.tables import Described, class_rows, decoded, encoded, packed

_LINK = "s = ? AND p = ? AND o = ?"
_ROWS_PER_STEP = 20  # that SQLite reads in the time of one statement


class TooManyStepsError(Exception):
    """The change reaches more than it was allowed to."""


class StoredFacts:
    """For one transaction. Its steps are statements and the rows that they give."""

    def __init__(self, database: Database, steps: float) -> None:
        self._db, self.steps = database, steps
        self._ids: dict[Term, int] = {}
        self.premises = cache(self._premises)
        self.number_of = cache(self._number_of)

    def has(self, link: Triple) -> bool:
        return bool(self._run(f"SELECT 1 FROM triples WHERE {_LINK}", *map(self._known, link)))

    def is_stated(self, link: Triple) -> bool:
        return bool(self._run(f"SELECT 1 FROM triples WHERE {_LINK} AND stated", *map(self._known, link)))

    def count(self, link: Triple, more: int) -> None:
        """Notes how many more graphs and axioms state it."""
        self._run(f"UPDATE triples SET stated = stated + ? WHERE {_LINK}", more, *map(self._known, link))

    def add(self, link: Triple) -> bool:
        return bool(self._run("INSERT OR IGNORE INTO triples VALUES (?, ?, ?, 0) RETURNING 1", *map(self._id, link)))

    def discard(self, link: Triple) -> None:
        self._run(f"DELETE FROM triples WHERE {_LINK}", *map(self._known, link))

    def objects(self, subject: Term, role: str) -> list[Term]:
        query = "SELECT term FROM triples JOIN terms ON id = o WHERE s = ? AND p = ?"
        return [decoded(row[0]) for row in self._run(query, self._known(subject), self._known(role))]

    def subjects(self, role: str, value: str) -> list[str]:
        query = "SELECT term FROM triples JOIN terms ON id = s WHERE o = ? AND p = ?"
        return [row[0] for row in self._run(query, self._known(value), self._known(role))]

    def has_path(self, subject: str, first: str, second: str, value: Term) -> bool:
        """It walks from both ends, and stops when either has no more links: the other may have thousands."""
        start, one, other, end = map(self._known, (subject, first, second, value))
        forwards = self._db.execute("SELECT o FROM triples WHERE s = ? AND p = ?", start, one)
        backwards = self._db.execute("SELECT s FROM triples WHERE o = ? AND p = ?", end, other)
        query = f"SELECT 1 FROM triples WHERE {_LINK}"
        return any(
            self._run(query, after, other, end) or self._run(query, start, one, before)
            for (after,), (before,) in zip(forwards, backwards, strict=False)
        )

    def roles_from(self, subject: str) -> list[str]:
        return list(self._roles("s", subject))

    def roles_to(self, value: str) -> list[str]:
        return [role for role in self._roles("o", value) if role != TYPE]

    def _roles(self, end: str, term: str) -> Iterator[str]:
        """It leaps from each to the next, past their links."""
        query = f"SELECT id, term FROM terms WHERE id = (SELECT min(p) FROM triples WHERE {end} = ? AND p > ?)"
        last = 0
        while rows := self._run(query, self._known(term), last):
            last, role = rows[0]
            yield role

    def typing(self, individual: str) -> Typing:
        rows = self._run("SELECT direct, full FROM terms WHERE term = ?", individual)
        return Typing(*map(self.premises, rows[0])) if rows else UNTYPED

    def set_typing(self, individual: str, typing: Typing) -> None:
        self._run(
            "UPDATE terms SET direct = ?, full = ? WHERE id = ?", *map(self.number_of, typing), self._id(individual)
        )

    def neighbours(self, subject: str) -> list[tuple[str, Typing]]:
        rows = self._run(
            "SELECT (SELECT term FROM terms WHERE id = p), direct, full, count(*) FROM triples JOIN terms ON id = o"
            " WHERE s = ? AND p IS NOT ? AND full NOT NULL GROUP BY p, direct, full",
            *(self._known(subject), self._known(TYPE)),
        )
        self.steps -= sum(row[3] for row in rows) / _ROWS_PER_STEP
        return [(role, Typing(self.premises(direct), self.premises(full))) for role, direct, full, _ in rows]

    def describe(self, premises: Iterable[Premises], described: Described) -> None:
        """Notes their classes anew."""
        for one in premises:
            if number := self.number_of(one):
                self._run("DELETE FROM classes WHERE premises = ?", number)
                self._db.insert("INSERT INTO classes", class_rows(number, described(one), self._id))

    def _premises(self, number: int | None) -> Premises:
        text = number and self._run("SELECT atoms FROM premises WHERE id = ?", number)[0][0]
        return frozenset(text.split("\n") if text else ())

    def _number_of(self, premises: Premises) -> int | None:
        if not premises:
            return None
        digest, text = packed(premises)
        found = self._run("SELECT id FROM premises WHERE digest = ?", digest)
        return int((found or self._run("INSERT INTO premises VALUES (NULL, ?, ?) RETURNING id", digest, text))[0][0])

    def _known(self, term: Term) -> int | None:
        if term not in self._ids and (rows := self._run("SELECT id FROM terms WHERE term = ?", encoded(term))):
            self._ids[term] = rows[0][0]
        return self._ids.get(term)

    def _id(self, term: Term) -> int:
        if not self._known(term):
            self._ids[term] = self._run("INSERT INTO terms (term) VALUES (?) RETURNING id", encoded(term))[0][0]
        return self._ids[term]

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        rows = self._db.execute(statement, *parameters).fetchall()
        self.steps -= 1 + len(rows) / _ROWS_PER_STEP
        if self.steps < 0:
            raise TooManyStepsError
        return rows
