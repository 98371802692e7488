"""Concepts by identifier, and what the ontology says about each."""

import json
from collections.abc import Callable, Iterable
from copy import copy
from typing import TypeVar

from kg.errors import InputError, NotFoundError
from kg.lookup.hierarchy import Hierarchy
from kg.lookup.search.names import Match, NameSearch, SearchFilters
from kg.model.axioms import Value
from kg.model.change import Change, Kind, is_placeholder, label_of
from kg.model.concept import (
    EXACT,
    IS_A,
    PART_OF,
    RELATED_TO,
    SYNONYM,
    Concept,
    Definition,
    Edge,
    Grouping,
    Link,
    LogicalDefinition,
    Name,
)
from kg.model.names import normalise, primary_language, words_of_identifier
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.vocabulary import EQUIVALENT_CLASS, EXACT_MATCH, OBO, local_name
from kg.model.writing import as_written
from kg.model.xrefs import refers_to
from kg.storage.database import AMONG
from kg.storage.derived.index import EXPRESSION, Index
from kg.storage.indexed import IndexedFolder

Worded = TypeVar("Worded", Name, Definition)
_PHRASES = {IS_A: "is a kind of", PART_OF: "is part of", RELATED_TO: "is related to", SYNONYM: "is also called"}
_LIVE = "EXISTS (SELECT 1 FROM concepts WHERE iri = concept AND NOT retired)"


class Concepts:
    """Reads concepts, names and edges from the index."""

    def __init__(
        self, index: Index, profile: Profile, prefixes: Prefixes, others: Callable[[], list["Concepts"]] = list
    ) -> None:
        self.others = others  # the indexes of what is no concept
        self.language = ""  # of labels and definitions, unless another is asked for
        self.profile = profile
        self.prefixes = prefixes
        self._index = index
        self._db = index.db
        self.hierarchy = Hierarchy(index.db)
        self.finder = NameSearch(index, prefixes)

    @classmethod
    def of(cls, folder: IndexedFolder) -> "Concepts":
        profile, prefixes = folder.profile, Prefixes(folder.outline.prefixes)
        stated, in_data = (cls(index, profile, prefixes) for index in (folder.resource_names, folder.individual_names))

        def others() -> list[Concepts]:
            return [stated, in_data] if folder.journal.data_revision and in_data._index.meta("revision") else [stated]

        return cls(folder.index, profile, prefixes, others)

    def speaking(self, language: str) -> "Concepts":
        """For one reader."""
        other = copy(self)
        other.language = language
        return other

    def __contains__(self, iri: object) -> bool:
        return iri in self._index

    def __len__(self) -> int:
        return int(self._db.value("SELECT count(*) FROM concepts WHERE NOT retired"))

    def has_more_than(self, count: int) -> bool:
        """Quicker than counting them all. Retired ones count."""
        return bool(self._db.value("SELECT 1 FROM concepts LIMIT 1 OFFSET ?", count))

    def count_imported(self) -> int:
        return int(self._db.value("SELECT count(*) FROM concepts WHERE imported AND NOT retired"))

    def is_imported(self, iri: str | None) -> bool:
        return bool(self._db.value("SELECT imported FROM concepts WHERE iri = ?", iri))

    def is_retired(self, iri: str) -> bool | None:
        """None for what is no concept."""
        retired = self._db.value("SELECT retired FROM concepts WHERE iri = ?", iri)
        return None if retired is None else bool(retired)

    def search(
        self,
        text: str,
        language: str = "",
        limit: int = 20,
        *,
        branch: str = "",
        retired: bool = False,
        offset: int = 0,
    ) -> list[Match]:
        """Best first. `branch` keeps to a concept with its kinds and parts, and `retired` adds retired concepts."""
        within = self.finder.branch(self.resolve(branch), retired=retired) if branch.strip() else None
        return self.finder.page(text, SearchFilters(language, within, retired), limit, offset)

    def resolve(self, name: str) -> str:
        """The IRI of the concept with this IRI, CURIE, label, synonym or last part of an IRI."""
        name = name.strip()
        for iri in (name.strip("<>"), self.prefixes.expand(name)):
            if iri in self:
                return iri
        if len(identified := self.finder.identifiers.concepts(name)) == 1:
            return identified[0]
        rows = self._db.execute(
            "SELECT retired, scope != 'label', text != ?1, iri FROM names JOIN concepts ON iri = concept WHERE key = ?2"
            " UNION SELECT retired, 0, 2, iri FROM concepts WHERE local = ?3 COLLATE NOCASE",
            *(name, normalise(name), name.replace(":", "_")),
        ).fetchall()
        rows = rows or [(1, 0, 0, iri) for iri in self.retired_as(name)]
        if not rows:
            near = " or ".join(f"“{match.label}”" for match in self.search(name, limit=3))
            raise NotFoundError(f"No concept is called “{name}”." + (f" Did you mean {near}?" if near else ""))
        best = min(row[:3] for row in rows)
        iris = sorted({row[3] for row in rows if row[:3] == best})
        if len(iris) > 1:
            options = ", ".join(f"{self.prefixes.shorten(iri)} ({self.label(iri)})" for iri in iris[:10])
            raise InputError(f"“{name}” names {len(iris)} concepts: {options}. Give the identifier.")
        return str(iris[0])

    def retired_matches(self, text: str) -> list[Match]:
        """The retired concepts that had this ID or name. Whoever looks for one wants to know its replacement."""
        iris = dict.fromkeys([*self.finder.identifiers.concepts(text.strip()), *self.retired_as(text)])
        found = (self.search(iri, limit=1, retired=True) for iri in iris if self.is_retired(iri))
        return [match for matches in found for match in matches]

    def retired_as(self, name: str) -> list[str]:
        """The retired concepts that had this name, whatever has been put before it."""
        keys = json.dumps([normalise(f"{mark} {name}") for mark in ("", "obsolete", "deprecated")])
        query = f"SELECT DISTINCT iri FROM names JOIN concepts ON iri = concept WHERE key {AMONG} AND retired"
        return self._db.column(query, keys)

    def resolve_relation(self, name: str) -> str:
        key = normalise(name)
        for relation in _PHRASES:
            if key == normalise(relation):
                return relation
        properties = {} if self.profile.dialect is Dialect.SKOS else self.properties()
        for iri, label in properties.items():
            spellings = (label, local_name(iri), words_of_identifier(local_name(iri)))
            if iri in (name, self.prefixes.expand(name)) or key in map(normalise, spellings):
                return PART_OF if iri == self.profile.part_of else str(iri)
        if self.prefixes.expand(name) == self.profile.part_of:
            return PART_OF
        choices = ", ".join([*_PHRASES, *sorted(properties.values())[:20]])
        raise NotFoundError(f"There is no relation “{name}”. Choose from: {choices}.")

    def get(self, iri: str, language: str = "") -> Concept:
        row = self._db.execute("SELECT * FROM concepts WHERE iri = ?", iri).fetchone()
        if row is None:
            raise NotFoundError(f"There is no concept {iri}.")
        names, edges = self.names_of(iri), self.edges_from(iri)
        spoken = sorted(self._in(language, names) if language else names, key=lambda name: name.scope != "label")
        return Concept(
            iri=iri,
            curie=self.prefixes.shorten(iri),
            label=self.label(iri, language),
            definition=self.definition(iri, language),
            retired=bool(row["retired"]),
            imported=bool(row["imported"]),
            replaced_by=row["replaced_by"],
            labels=[{"text": name.text, "language": name.language} for name in names if name.scope == "label"],
            synonyms=list(dict.fromkeys(name.text for name in spoken if name.scope != "label")),
            names=[{"text": n.text, "language": n.language or self.profile.language, "scope": n.scope} for n in spoken],
            parents=[edge.object for edge in edges if edge.relation == IS_A],
            part_of=[edge.object for edge in edges if edge.relation == PART_OF],
            associations=[
                {"relation": relation, "object": target}
                for _, relation, target in edges
                if relation not in (IS_A, PART_OF)
            ],
            mappings=[
                {"relation": relation, "target": target}
                for _, relation, target in self.links_of(iri)
                if relation != EQUIVALENT_CLASS or target not in self or self.is_imported(target)
            ],
            disjoint_with=self._db.column("SELECT other FROM disjoint WHERE one = ?", iri),
        )

    def label(self, iri: str, language: str = "") -> str:
        """In that language, if it has one in it."""
        if is_placeholder(iri):
            return label_of(iri)
        if label := self._label_in(iri, language := language or self.language):
            return label
        if label := self._db.value("SELECT label FROM concepts WHERE iri = ?", iri):
            return str(label)
        labelled = (index for index in self.others() if iri in index and not index.is_unlabelled(iri))
        label = next((index.label(iri, language) for index in labelled), None)
        return label or self._db.value("SELECT label FROM others WHERE iri = ?", iri) or self.prefixes.shorten(iri)

    def _label_in(self, iri: str, language: str) -> str | None:
        names = self._in(language, self.names_of(iri)) if language else ()
        return next((name.text for name in names if name.scope == "label"), None)

    def is_unlabelled(self, iri: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM unlabelled WHERE iri = ?", iri))

    def label_languages(self) -> list[str]:
        """The main language, and then the others in which concepts have labels, without regions."""
        tags = self._db.column("SELECT language FROM label_languages")
        return list(
            dict.fromkeys([primary_language(self.profile.language), *sorted(map(self.profile.language_of, tags))])
        )

    def label_tagged(self, iri: str, tag: str) -> str | None:
        """Its label with this very tag. One without a tag counts as having the ontology's."""
        labels = (name for name in self.names_of(iri) if name.scope == "label")
        return next((name.text for name in labels if (name.language or self.profile.language) == tag), None)

    def definition(self, iri: str, language: str = "") -> str | None:
        if (language := language or self.language) and (found := self._in(language, self.definitions(iri))):
            return found[0].text
        query = "SELECT text FROM definitions WHERE concept = ? ORDER BY language NOT LIKE ?, language != '', rowid"
        return self._db.value(query, iri, primary_language(self.profile.language) + "%")  # type: ignore[no-any-return]

    def definitions(self, iri: str) -> list[Definition]:
        return [Definition(*row) for row in self._db.execute("SELECT * FROM definitions WHERE concept = ?", iri)]

    def logical_definitions(self, iri: str) -> list[Value]:
        query = "SELECT expression FROM logical_definitions WHERE concept = ?"
        return list(map(EXPRESSION.validate_json, self._db.column(query, iri)))

    def count_logical_definitions(self) -> int:
        return int(self._db.value("SELECT count(*) FROM logical_definitions"))

    def defined_as(self, text: str) -> list[str]:
        """The live concepts that have this very definition."""
        return self._db.column(
            f"SELECT concept FROM definitions WHERE length(text) = length(?1) AND text = ?1 AND {_LIVE}", text
        )

    def relations(self) -> list[str]:
        """Those that an edge can have here."""
        properties = self._db.column(
            "SELECT iri FROM properties WHERE iri != ? ORDER BY label COLLATE NOCASE", self.profile.part_of
        )
        return [IS_A, PART_OF, RELATED_TO, *([] if self.profile.dialect is Dialect.SKOS else properties)]

    def phrase(self, relation: str) -> str:
        """A relation as the verb of a sentence."""
        if relation == IS_A and self.profile.dialect is Dialect.SKOS:
            return "is narrower than"
        if relation == EXACT_MATCH:
            return "exactly matches"
        label = _PHRASES.get(relation) or self.property_label(relation)
        if label and relation.startswith(OBO) and label == local_name(relation):  # its import is missing
            return self.prefixes.shorten(relation)
        return (label or self.label(relation)).replace("_", " ")

    def properties(self) -> dict[str, str]:
        """From their IRIs to their labels."""
        return dict(self._db.execute("SELECT * FROM properties"))

    def property_label(self, iri: str) -> str | None:
        spoken = self.others()[0]._label_in(iri, self.language) if self.language else None
        label: str | None = self._db.value("SELECT label FROM properties WHERE iri = ?", iri)
        return label and (spoken or label)

    def sentence(self, change: Change, *, done: bool = False) -> str:
        """With `done`, as the history tells it. Of a new concept it gives the label and the place alone."""
        told = change.operations[:1] if change.kind is Kind.CONCEPT else change.operations
        return "; ".join(operation.sentence(self, done=done) for operation in told)

    def quoted(self, iri: str) -> str:
        """Its label in quotation marks, for a sentence."""
        label = self.label(iri)
        return f"“{local_name(iri) if label == iri or label.startswith(':') else ' '.join(label.split())}”"

    def remark(self, claim: Change) -> str:
        """What follows a claim's sentence in brackets: a scope, or the ID behind another ontology's label."""
        if claim.object_label:
            return self.prefixes.shorten(claim.object or "")
        scope = as_written(claim, self.profile).scope
        role = "" if scope in (None, EXACT) else "label" if scope == "label" else f"{scope} synonym"
        if claim.kind is Kind.SYNONYM and claim.language not in ("", self.profile.language):
            return f"{role} in {claim.language}".strip()
        return role

    def names_of(self, iri: str) -> list[Name]:
        query = "SELECT concept, text, language, scope FROM names WHERE concept = ? ORDER BY rowid"
        return [Name(*row) for row in self._db.execute(query, iri)]

    def named(self, text: str) -> list[Name]:
        """The names of live concepts that are spelt like this."""
        query = f"SELECT concept, text, language, scope FROM names WHERE key = ? AND {_LIVE}"
        return [Name(*row) for row in self._db.execute(query, normalise(text))]

    def edges_from(self, iri: str) -> list[Edge]:
        return self._edges("WHERE subject = ? ORDER BY rowid", iri)

    def edges_to(self, iri: str) -> list[Edge]:
        """From live concepts, by relation and label."""
        return self._edges("WHERE object = ? AND place IS NOT NULL ORDER BY relation, place", iri)

    def states(self, edge: Edge) -> bool:
        query = "SELECT 1 FROM edges WHERE subject = ? AND relation = ? AND object = ?"
        return any(self._db.value(query, *way) for way in edge.ways)

    def links(self, iri: str, target: str) -> list[Link]:
        """The concept's SKOS matches, xrefs and equivalences to this IRI."""
        return [link for link in self.links_of(iri) if refers_to(link.target, target, self.prefixes)]

    def links_of(self, iri: str) -> list[Link]:
        return [Link(*row) for row in self._db.execute("SELECT * FROM links WHERE concept = ?", iri)]

    def related(self, iri: str) -> list[Edge]:
        """The concept's `related-to` edges, whichever end states them."""
        query = "SELECT object FROM edges WHERE subject = ?1 AND relation = ?2"
        query += " UNION SELECT subject FROM edges WHERE object = ?1 AND relation = ?2"
        return [Edge(iri, RELATED_TO, other) for other in self._db.column(query, iri, RELATED_TO)]

    def groupings(self, iri: str) -> list[Grouping]:
        return [Grouping(*row) for row in self._db.execute("SELECT * FROM groupings WHERE concept = ?", iri)]

    def commonest_grouping(self, predicate: str) -> str | None:
        query = "SELECT value FROM groupings WHERE predicate = ? GROUP BY value ORDER BY count(*) DESC, value LIMIT 1"
        value: str | None = self._db.value(query, predicate)
        return value

    def iris(self, *, retired: bool) -> list[str]:
        return self._db.column("SELECT iri FROM concepts WHERE retired = ? ORDER BY iri", retired)

    def own_iris(self) -> list[str]:
        """The live concepts that come from no import."""
        return self._db.column("SELECT iri FROM concepts WHERE NOT retired AND NOT imported ORDER BY iri")

    def all_names(self, language: str, *, retired: bool = False) -> list[Name]:
        """Names without a language tag count as being in the ontology's main language."""
        rows = self._db.execute(
            "SELECT concept, text, language, scope FROM names JOIN concepts ON iri = concept WHERE retired = ?"
            " ORDER BY concept, scope != 'label', text",
            retired,
        )
        wanted = primary_language(language)
        return [Name(*row) for row in rows if self.profile.language_of(row[2]) == wanted]

    def unlabelled(self) -> list[str]:
        """The concepts that are known only by their IRIs."""
        return self._db.column("SELECT iri FROM unlabelled")

    def live_names(self) -> list[Name]:
        """In all languages."""
        query = f"SELECT concept, text, language, scope FROM names WHERE {_LIVE} ORDER BY rowid"
        return [Name(*row) for row in self._db.execute(query)]

    def with_several_labels(self) -> list[str]:
        """In any languages."""
        query = "SELECT concept FROM names WHERE scope = 'label' GROUP BY concept HAVING count(DISTINCT text) > 1"
        return self._db.column(query)

    def all_definitions(self) -> list[Definition]:
        return [Definition(*row) for row in self._db.execute(f"SELECT * FROM definitions WHERE {_LIVE}")]

    def all_logical_definitions(self) -> list[LogicalDefinition]:
        rows = self._db.execute(f"SELECT * FROM logical_definitions WHERE {_LIVE} ORDER BY concept")
        return [LogicalDefinition(iri, EXPRESSION.validate_json(expression)) for iri, expression in rows]

    def all_edges(self) -> list[Edge]:
        return self._edges("ORDER BY rowid")

    def _in(self, language: str, texts: Iterable[Worded]) -> list[Worded]:
        """Those with the very tag come before the language's other variants."""
        wanted = primary_language(language)
        found = (text for text in texts if self.profile.language_of(text.language) == wanted)
        return sorted(found, key=lambda text: text.language != language.lower())

    def _edges(self, condition: str, *parameters: object) -> list[Edge]:
        rows = self._db.execute(f"SELECT subject, relation, object FROM edges {condition}", *parameters)
        return [Edge(*row) for row in rows]
