"""The file of individuals: their links, their classes, and what has changed of those."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import islice
from typing import Any

from kg.model.axioms import Text
from kg.model.data import Term, Triple
from kg.model.vocabulary import NOTHING, TYPE
from kg.storage.database import AMONG, Database
from kg.storage.derived.individuals.facts import MemoryFacts, Premises

# The named classes of some premises, and the other atoms that those depend on.
Described = Callable[[Premises], tuple[Set[str], Set[str]]]

_TABLES = {
    "terms": "(id INTEGER PRIMARY KEY, term TEXT, direct INTEGER, full INTEGER)",
    # `stated` counts the graphs and axioms that state the link.
    "triples": "(s INTEGER, p INTEGER, o INTEGER, stated INTEGER, PRIMARY KEY (s, p, o)) WITHOUT ROWID",
    "premises": "(id INTEGER PRIMARY KEY, digest BLOB, atoms TEXT)",
    "classes": "(premises INTEGER, atom INTEGER, is_class INTEGER, PRIMARY KEY (premises, atom)) WITHOUT ROWID",
    "changed": "(revision INTEGER, s TEXT, p TEXT, o TEXT)",  # without an object: the subject's classes
}
_INDEXES = """
CREATE UNIQUE INDEX terms_by_term ON terms (term);
CREATE INDEX terms_by_premises ON terms (full) WHERE full IS NOT NULL;
CREATE INDEX triples_by_object ON triples (o, p, s);
CREATE INDEX premises_by_digest ON premises (digest);
CREATE INDEX classes_by_atom ON classes (atom, is_class);
CREATE INDEX changed_by_revision ON changed (revision);
"""
_CACHE_KB = 512 * 1024
_ROWS_AT_ONCE = 100_000
ID = "(SELECT id FROM terms WHERE term = ?)"
_TRIPLES = "triples JOIN terms s ON s.id = s JOIN terms p ON p.id = p JOIN terms o ON o.id = o"
_MEMBERS = f"classes JOIN terms ON full = premises WHERE atom = {ID} AND is_class"


def encoded(term: Term) -> str:
    return term if isinstance(term, str) else json.dumps(term)


def decoded(term: str) -> Term:
    return Text(*json.loads(term)) if term[0] == "[" else term


class IndividualTables:
    """Writes the file anew, and answers questions that need no reasoner."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def rebuild(self, facts: MemoryFacts, stated: Counter[Triple], described: Described) -> None:
        """Inside a transaction."""
        terms, premises = _Numbers(), _Numbers()
        with self.db.caching(_CACHE_KB):
            for table, columns in _TABLES.items():
                self.db.run_script(f"DROP TABLE IF EXISTS {table};\nCREATE TABLE {table} {columns}")
            typings = {
                terms[one]: (premises[direct], premises[full]) for one, (direct, full) in facts.typings.items() if full
            }
            self._insert(
                "triples", ((terms[s], terms[p], terms[o], stated.get((s, p, o), 0)) for s, p, o in facts.links())
            )
            self._insert("premises", ((number, *packed(one)) for one, number in premises.items()))
            in_use = {full for _, full in typings.values()}
            rows = (
                class_rows(number, described(one), terms.__getitem__)
                for one, number in premises.items()
                if number in in_use
            )
            self._insert("classes", (row for some in rows for row in some))
            self._insert("terms", ((n, encoded(term), *typings.get(n, (None, None))) for term, n in terms.items()))
            self.db.run_script(_INDEXES)

    def _insert(self, table: str, rows: Iterator[tuple[Any, ...]]) -> None:
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            self.db.insert(f"INSERT INTO {table}", some)

    def inferred(self) -> Iterator[Triple]:
        """The links that nothing states, and all classes."""
        rows = self.db.execute(f"SELECT s.term, p.term, o.term FROM {_TRIPLES} WHERE NOT stated")
        yield from ((subject, role, decoded(value)) for subject, role, value in rows)
        # One row for each individual: handing millions of rows to Python takes longer than finding them.
        kinds = "SELECT group_concat(term, ' ') FROM classes JOIN terms ON id = atom WHERE premises = one.full"
        for individual, found in self.db.execute(
            f"SELECT term, ({kinds} AND is_class) FROM terms one NOT INDEXED WHERE full"
        ):
            yield from ((individual, TYPE, kind) for kind in (found or "").split(" ") if kind not in ("", NOTHING))

    def about(self, subject: str, *, stated: bool, limit: int = -1) -> list[Triple]:
        """Its stated links, or the others."""
        query = f"SELECT p.term, o.term FROM {_TRIPLES} WHERE s = {ID} AND (stated > 0) = ? LIMIT ?"
        return [(subject, role, decoded(value)) for role, value in self.db.execute(query, subject, stated, limit)]

    def infers(self, link: Triple) -> bool:
        """Whether it holds, and nothing states it."""
        query = f"SELECT 1 FROM triples WHERE s = {ID} AND p = {ID} AND o = {ID} AND NOT stated"
        return bool(self.db.value(query, *map(encoded, link)))

    def referring(self, value: str, limit: int) -> list[Triple]:
        """The stated links that end there."""
        query = f"SELECT s.term, p.term FROM {_TRIPLES} WHERE o = {ID} AND stated LIMIT ?"
        return [(subject, role, value) for subject, role in self.db.execute(query, value, limit)]

    def sample_around(self, individual: str, alike: int) -> list[Triple]:
        """Its stated classes, and of its stated links so many for each role and premises at the other end."""
        found = []
        for near, far in ("so", "os"):
            kind = f"iif(p.term = '{TYPE}', o, {far}.full)"
            rows = self.db.execute(
                f"SELECT * FROM (SELECT s.term, p.term, o.term, row_number() OVER (PARTITION BY p, {kind}) AS place"
                f" FROM {_TRIPLES} WHERE {near} = {ID} AND stated) WHERE place <= ?",
                *(individual, alike),
            )
            found += [(s, p, decoded(o)) for s, p, o, _ in rows if near == "s" or p != TYPE]
        return found

    def stated(self) -> list[Triple]:
        return self._triples("WHERE stated")

    def sample(self) -> list[Triple]:
        """A stated triple for each class and each role."""
        return self._triples(f"WHERE stated GROUP BY p, iif(p.term = '{TYPE}', o, 0)")

    def _triples(self, condition: str) -> list[Triple]:
        rows = self.db.execute(f"SELECT s.term, p.term, o.term FROM {_TRIPLES} {condition}")
        return [(subject, role, decoded(value)) for subject, role, value in rows]

    def stated_classes(self) -> dict[str, int]:
        """With the numbers of individuals that are stated to have them."""
        counts = f"SELECT o, count(*) AS size FROM triples INDEXED BY triples_by_object WHERE p = {ID} GROUP BY o"
        return dict(self.db.execute(f"SELECT term, size FROM ({counts}) JOIN terms ON id = o", TYPE).fetchall())

    def count_stated(self, kind: str) -> int:
        return int(self.db.value(f"SELECT count(*) FROM triples WHERE o = {ID} AND p = {ID} AND stated", kind, TYPE))

    def has_typings(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM terms WHERE full IS NOT NULL LIMIT 1"))

    def size(self) -> int:
        """About how many terms there are."""
        return self.db.value("SELECT max(id) FROM terms") or 0

    def classes_of(self, individual: str) -> list[str]:
        """With owl:Nothing, if it contradicts the ontology."""
        return self.classes_under(self.db.value("SELECT full FROM terms WHERE term = ?", individual))

    def classes_under(self, premises: int | None) -> list[str]:
        return self.db.column(
            "SELECT term FROM classes JOIN terms ON id = atom WHERE premises = ? AND is_class", premises
        )

    def instances(self, kind: str, limit: int = -1, offset: int = 0) -> list[str]:
        return self.db.column(f"SELECT term FROM {_MEMBERS} LIMIT ? OFFSET ?", kind, limit, offset)

    def count_instances(self, kind: str) -> int:
        return int(self.db.value(f"SELECT count(*) FROM {_MEMBERS}", kind))

    def depending_on(self, atoms: Iterable[str]) -> list[int]:
        """The numbers of the premises that have one of them as a class, or depend on it otherwise."""
        query = f"SELECT DISTINCT premises FROM terms CROSS JOIN classes ON atom = id WHERE term {AMONG}"
        return self.db.column(query, json.dumps(list(atoms)))

    def having(self, premises: Iterable[int], limit: int) -> list[str]:
        """Individuals with these premises. One of each comes first, so that a limit leaves out the repeats."""
        numbers = json.dumps(list(premises))
        first = "SELECT (SELECT term FROM terms WHERE full = value LIMIT 1) AS one FROM json_each(?) WHERE one NOT NULL"
        others = self.db.column(f"SELECT term FROM terms WHERE full {AMONG} LIMIT ?2", numbers, limit)
        return list(dict.fromkeys([*self.db.column(first, numbers), *others]))[: limit if limit >= 0 else None]

    def note_changes(self, revision: int, links: Iterable[Triple], retyped: Iterable[str]) -> None:
        rows = {(revision, s, p, None if p == TYPE else encoded(o)) for s, p, o in links}
        self.db.insert("INSERT INTO changed", list(rows | {(revision, one, TYPE, None) for one in retyped}))

    def count_changes(self) -> int:
        return self.db.value("SELECT max(rowid) FROM changed") or 0

    def changes(self, after: int) -> tuple[list[Triple], list[str]]:
        """The links that may have come or gone, and the individuals whose classes may have changed."""
        rows = self.db.execute("SELECT DISTINCT s, p, o FROM changed WHERE revision > ?", after).fetchall()
        return [(s, p, decoded(o)) for s, p, o in rows if o], [s for s, _, o in rows if not o]


def packed(premises: Premises) -> tuple[bytes, str]:
    text = "\n".join(sorted(premises))
    return hashlib.blake2b(text.encode(), digest_size=16).digest(), text


def class_rows(
    number: int, described: tuple[Set[str], Set[str]], term: Callable[[str], int]
) -> list[tuple[int, int, bool]]:
    classes, others = described
    return [(number, term(atom), atom in classes) for atom in classes | others]


class _Numbers(dict[Any, int]):
    def __missing__(self, key: object) -> int:
        number = self[key] = len(self) + 1
        return number
