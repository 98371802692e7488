"""The journal's classification schemes: named sets of classes, each given by rules or by examples."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kg.errors import NotFoundError
from kg.storage.database import Database


class Rule(NamedTuple):
    """A concept that speaks for a class."""

    label: str  # of the class
    concept: str
    levels: str  # those of High, Middle and Low that satisfy it, with spaces between


class Example(NamedTuple):
    """A document with its class."""

    label: str
    name: str
    text: str


@dataclass(frozen=True)
class Scheme:
    """Named classes, with their rules or examples."""

    name: str
    model: str = ""  # which learns from the examples
    rules: tuple[Rule, ...] = ()
    examples: tuple[Example, ...] = ()

    @cached_property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(one[0] for one in (*self.rules, *self.examples)))

    @cached_property
    def digest(self) -> str:
        """Of what a model learns from."""
        return hashlib.sha256(ascii([(one.label, one.text) for one in self.examples]).encode()).hexdigest()[:16]


class Schemes:
    """Stores classification schemes by name."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        return self._db.column("SELECT name FROM schemes ORDER BY name")

    def get(self, name: str) -> Scheme:
        row = self._db.execute("SELECT name, model FROM schemes WHERE name = ?", name).fetchone()
        if row is None:
            choices = f" Choose from: {', '.join(self.names())}." * bool(self.names())
            raise NotFoundError(f"There is no scheme “{name}”.{choices}")
        rest = "WHERE scheme = ? ORDER BY rowid"
        rules = self._db.execute(f"SELECT label, concept, levels FROM class_rules {rest}", name)
        examples = self._db.execute(f"SELECT label, name, text FROM class_examples {rest}", name)
        return Scheme(row["name"], row["model"], tuple(map(Rule._make, rules)), tuple(map(Example._make, examples)))

    def put(self, scheme: Scheme) -> None:
        """In place of the one with its name."""
        with self._db.transaction():
            self.remove(scheme.name)
            self._db.execute("INSERT INTO schemes VALUES (?, ?)", scheme.name, scheme.model)
            self._insert("class_rules", scheme.name, scheme.rules)
            self._insert("class_examples", scheme.name, scheme.examples)

    def add_example(self, name: str, example: Example) -> None:
        """In place of those with its text."""
        with self._db.transaction():
            self._db.execute("DELETE FROM class_examples WHERE scheme = ? AND text = ?", name, example.text)
            self._insert("class_examples", name, [example])

    def remove(self, name: str) -> None:
        self._db.execute("DELETE FROM schemes WHERE name = ?", name)

    def _insert(self, table: str, name: str, rows: Sequence[Sequence[str]]) -> None:
        self._db.insert(f"INSERT INTO {table}", [(name, *row) for row in rows])
