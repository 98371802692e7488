"""The asserted is-a and part-of hierarchies, a level at a time."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from kg.model.concept import IS_A, PART_OF, Edge
from kg.storage.database import Database

_PARENTS = (
    "SELECT object FROM edges CROSS JOIN concepts other ON other.iri = object AND NOT other.retired"
    " WHERE relation = ?1 AND subject = {}"
)
_CHILDREN = "FROM edges WHERE relation = ?1 AND object = {} AND place IS NOT NULL"


class Hierarchy:
    """Walks the index's is-a and part-of edges, without retired concepts."""

    def __init__(self, index: Database) -> None:
        self._db = index

    def parents(self, iri: str, relation: str = IS_A) -> list[str]:
        return self._db.column(_PARENTS.format("?2") + " ORDER BY edges.rowid", relation, iri)

    def children(self, iri: str, relation: str = IS_A, limit: int = -1, offset: int = 0) -> list[str]:
        """By label."""
        query = f"SELECT subject {_CHILDREN.format('?2')} ORDER BY place LIMIT ?3 OFFSET ?4"
        return self._db.column(query, relation, iri, limit, offset)

    def size(self, iri: str, relation: str = IS_A) -> int:
        """How many children it has."""
        return int(self._db.value(f"SELECT count(*) {_CHILDREN.format('?2')}", relation, iri))

    def roots(self, relation: str = IS_A) -> list[str]:
        """By label. One concept stands for each cycle that hangs from no root."""
        rows = self._db.execute(
            f"SELECT iri, EXISTS ({_PARENTS.format('c.iri')}) FROM roots CROSS JOIN concepts c USING (iri)"
            f" WHERE roots.relation = ?1 AND NOT c.retired"
            f" AND (?1 = '{IS_A}' OR EXISTS (SELECT 1 {_CHILDREN.format('c.iri')}))"
            f" AND (in_cycle OR NOT EXISTS ({_PARENTS.format('c.iri')})) ORDER BY label COLLATE NOCASE, iri",
            relation,
        )
        return [
            iri for iri, has_parent in rows.fetchall() if not has_parent or self._is_in_rootless_cycle(iri, relation)
        ]

    def described(self, iris: Iterable[str], relation: str = IS_A) -> list["HierarchyNode"]:
        rows = self._db.execute(
            f"SELECT iri, label, (SELECT count(*) {_CHILDREN.format('c.iri')})"
            " FROM json_each(?2) wanted CROSS JOIN concepts c ON iri = wanted.value ORDER BY wanted.key",
            *(relation, json.dumps(list(iris))),
        )
        return [HierarchyNode(*row) for row in rows]

    def by_label(self, iris: Iterable[str]) -> list[str]:
        """The live concepts among them."""
        query = "SELECT iri FROM json_each(?) CROSS JOIN concepts ON iri = value WHERE NOT retired"
        return self._db.column(f"{query} ORDER BY label COLLATE NOCASE, iri", json.dumps(list(iris)))

    def unretired(self, iris: Iterable[str]) -> list[str]:
        """By label. What the ontology refers to and does not define comes last."""
        query = "SELECT value FROM json_each(?) LEFT JOIN concepts ON iri = value WHERE retired IS NOT 1"
        return self._db.column(f"{query} ORDER BY label COLLATE NOCASE NULLS LAST, value", json.dumps(list({*iris})))

    def ancestry(self, iri: str, relation: str = IS_A) -> list[str]:
        """A shortest way down from a root to the concept's parent."""
        paths, seen = [[iri]], {iri}
        for path in paths:
            parents = self.parents(path[0], relation)
            if not parents or self._db.value(
                "SELECT 1 FROM roots WHERE in_cycle AND (relation, iri) = (?, ?)", relation, path[0]
            ):
                return path[:-1]
            paths += [[parent, *path] for parent in parents if parent not in seen]
            seen.update(parents)
        return []

    def above(self, iri: str, relations: Collection[str], avoiding: str = "") -> set[str]:
        """At any distance. The concept itself only if it lies in a cycle."""
        return self._reach("subject", "object", iri, relations, avoiding)

    def below(self, iri: str, relations: Collection[str]) -> set[str]:
        return self._reach("object", "subject", iri, relations, "")

    def branch(self, top: str) -> set[str]:
        """The concept with its kinds and parts, at any depth."""
        return {top, *self.below(top, (IS_A, PART_OF))}

    def some_edges(self, relations: Collection[str], limit: int) -> list[Edge]:
        """The first that join two live concepts."""
        rows = self._db.execute(
            "SELECT subject, relation, object FROM edges CROSS JOIN concepts ON iri = object AND NOT retired"
            " WHERE relation IN (SELECT value FROM json_each(?)) AND place IS NOT NULL ORDER BY edges.rowid LIMIT ?",
            *(json.dumps(list(relations)), limit),
        )
        return [Edge(*row) for row in rows]

    def edges_around(self, iris: Iterable[str]) -> list[Edge]:
        """Of any relation, with one of these at one end and no retired concept at the other."""
        rows = self._db.execute(
            "SELECT subject, relation, object FROM json_each(?1) CROSS JOIN edges ON subject = value"
            " WHERE NOT EXISTS (SELECT 1 FROM concepts WHERE iri = object AND retired) UNION ALL"
            " SELECT subject, relation, object FROM json_each(?1) CROSS JOIN edges ON object = value"
            " WHERE place IS NOT NULL",
            json.dumps(sorted(iris)),
        )
        return list(map(Edge._make, rows))

    def _reach(self, start: str, end: str, iri: str, relations: Collection[str], avoiding: str) -> set[str]:
        step = f"relation IN (SELECT value FROM json_each(?2)) AND {end} != ?3"
        query = (
            f"WITH RECURSIVE reached (iri) AS (SELECT {end} FROM edges WHERE {start} = ?1 AND {step}"
            f" UNION SELECT {end} FROM reached JOIN edges ON {start} = iri WHERE {step}) SELECT iri FROM reached"
        )
        return set(self._db.column(query, iri, json.dumps(list(relations)), avoiding))

    def _is_in_rootless_cycle(self, iri: str, relation: str) -> bool:
        above = self.above(iri, [relation])
        return iri in above and all(self.parents(other, relation) for other in self.by_label(above))


class HierarchyNode(NamedTuple):
    """A concept as a row of a tree."""

    iri: str
    label: str
    size: int  # how many children it has
