"""Proposals, their evidence, and the verdicts and decisions on them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import quote

from kg.errors import InputError
from kg.model.concept import EXACT, IS_A, PART_OF, RELATED_TO, SCOPES, SYNONYM, Edge
from kg.model.edit import Edit
from kg.model.names import normalise, primary_language
from kg.model.vocabulary import EXACT_MATCH

AWAITED = "urn:ontograft:awaited:"
CURATOR = "curator:"  # stands before the login, in place of a learner's name

_RESOLVERS = {"PMID": "https://pubmed.ncbi.nlm.nih.gov/", "DOI": "https://doi.org/"}


class Kind(StrEnum):
    RELATION = "relation"
    SYNONYM = "synonym"
    CONCEPT = "concept"
    MAPPING = "mapping"


class Status(StrEnum):
    PENDING = "pending"
    CHECKING = "checking"  # accepted by a curator, and waiting for the gate
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    ARCHIVED = "archived"  # its ontology has been replaced, or another reading has taken its place


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    CONFLICT = "conflict"


class Outcome(StrEnum):
    CHECKING = "checking"
    COMMITTED = "committed"
    ALREADY_STATED = "already-stated"
    REFUSED = "refused"
    UNCONFIRMED = "unconfirmed"  # not fully checked, and the curator has not confirmed it
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"  # taken back while it was being checked

    @property
    def wording(self) -> str:
        return {
            Outcome.CHECKING: "Being checked",
            Outcome.COMMITTED: "Accepted",
            Outcome.ALREADY_STATED: "Already in the ontology",
            Outcome.REFUSED: "Refused",
            Outcome.UNCONFIRMED: "Not added, as it could not be fully checked",
            Outcome.REJECTED: "Rejected",
            Outcome.WITHDRAWN: "Withdrawn",
        }[self]


@dataclass(frozen=True)
class Claim:
    """What a proposal says."""

    kind: Kind
    subject: str | None
    relation: str
    object: str | None
    text: str | None = None
    language: str = ""
    scope: str | None = None  # of a synonym
    object_label: str | None = field(default=None, compare=False)  # of a mapping's concept in the other ontology

    @classmethod
    def of_relation(cls, subject: str, relation: str, target: str) -> "Claim":
        return cls(Kind.RELATION, subject, relation, target)

    @classmethod
    def of_synonym(cls, concept: str, text: str, language: str, scope: str = EXACT) -> "Claim":
        """With the scope "label", the text is to be the concept's preferred label in that language."""
        if scope not in (*SCOPES, "label"):
            raise InputError(f"“{scope}” is no scope of a synonym. Choose from: {', '.join(SCOPES)}.")
        return cls(Kind.SYNONYM, concept, SYNONYM, None, text, language, scope)

    @classmethod
    def of_concept(cls, label: str, parent: str, language: str) -> "Claim":
        return cls(Kind.CONCEPT, None, IS_A, parent, label, language)

    @classmethod
    def of_mapping(cls, subject: str, target: str, label: str | None = None) -> "Claim":
        return cls(Kind.MAPPING, subject, EXACT_MATCH, target, object_label=label)

    @property
    def key(self) -> str:
        """Equal for claims that say the same. A new concept is the same under any parent, a synonym in any scope."""
        name = [normalise(self.text or ""), primary_language(self.language)]
        ends = [self.subject or "", self.object or ""]
        content = {
            Kind.CONCEPT: name,
            Kind.SYNONYM: [self.subject, *name],
            Kind.RELATION: [self.relation, *(sorted(ends) if self.relation == RELATED_TO else ends)],
            Kind.MAPPING: ends,
        }
        return json.dumps([self.kind, content[self.kind]], ensure_ascii=False)

    @property
    def topic(self) -> str:
        """Equal for the readings of one term, and for those of one pair of concepts."""
        if self.text is not None:
            return f"term {primary_language(self.language)} {normalise(self.text)}"
        return " ".join([self.kind, *sorted([self.subject or "", self.object or ""])])

    @property
    def is_association(self) -> bool:
        return self.kind is Kind.RELATION and self.relation not in (IS_A, PART_OF)

    @property
    def placeholder(self) -> str:
        """What other proposals call a new concept while it has no ID."""
        return AWAITED + quote(self.text or "")

    @property
    def edge(self) -> Edge:
        """What a relation or a new concept adds to the graph."""
        return Edge(
            self.placeholder if self.kind is Kind.CONCEPT else self.subject or "", self.relation, self.object or ""
        )

    @property
    def concepts(self) -> list[str]:
        """The concepts that must exist before the claim can hold."""
        ends = {Kind.CONCEPT: [self.object], Kind.MAPPING: [self.subject]}.get(self.kind, [self.subject, self.object])
        return [iri for iri in ends if iri]


@dataclass(frozen=True)
class Evidence:
    document: str  # its name
    digest: str  # of its text
    quote: str
    marks: tuple[tuple[int, int], ...] = ()  # where the terms stand in the quote
    citation: str = ""  # the document's PMID or DOI
    page: int | None = None
    title: str = ""  # the document's

    @property
    def source(self) -> str:
        """Where the quote stands, in words."""
        document = f"{self.title}, {self.document}" if self.title and self.title != self.document else self.document
        return document if self.page is None else f"{document}, p. {self.page}"

    @property
    def url(self) -> str | None:
        """Of the cited paper."""
        space, _, identifier = self.citation.partition(":")
        return _RESOLVERS[space] + quote(identifier) if space in _RESOLVERS else None

    def as_json(self) -> dict[str, Any]:
        named = {"document": self.document, "title": self.title or None, "citation": self.citation or None}
        return {**named, "page": self.page, "quote": self.quote}


@dataclass(frozen=True)
class Alternative:
    """Another reading, which a curator may accept in place of the proposal's."""

    claim: Claim
    confidence: float
    number: int = field(default=0, compare=False)  # The queue gives it, and never to another reading of the proposal.

    def as_json(self) -> dict[str, Any]:
        return {"number": self.number, **vars(self.claim), "confidence": self.confidence}


@dataclass(frozen=True)
class Finding:
    """A claim as a learner hands it in."""

    claim: Claim
    confidence: float
    learner: str
    evidence: tuple[Evidence, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    wholes: tuple[tuple[str, float], ...] = ()  # what a new concept may be part of, with confidences, best first
    signals: Mapping[str, float] = field(default_factory=dict, hash=False)  # what decisions teach the ranking about
    object_label: str | None = None  # of a mapping's concept in the other ontology


@dataclass(frozen=True)
class Verdict:
    level: Level = Level.OK
    reasons: tuple[str, ...] = ()  # each a sentence, perhaps with a line below it for each axiom that explains it
    unchecked: int = 0  # axioms that could bear on the change, and that nothing examined

    def __add__(self, other: "Verdict") -> "Verdict":
        level = max(self.level, other.level, key=list(Level).index)
        return Verdict(level, self.reasons + other.reasons, self.unchecked + other.unchecked)

    @classmethod
    def conflict(cls, reason: str) -> "Verdict":
        return cls(Level.CONFLICT, (reason,))

    @classmethod
    def warning(cls, reason: str, unchecked: int = 0) -> "Verdict":
        return cls(Level.WARNING, (reason,), unchecked)


@dataclass(frozen=True)
class Consequences:
    implied: tuple[Edge, ...] = ()  # the nearest of the new is-a and part-of pairs
    implied_count: int = 0
    redundant: tuple[Edge, ...] = ()  # asserted edges that would follow from others
    contradicts: tuple[int, ...] = ()  # pending proposals that could then not be accepted

    def as_json(self) -> dict[str, Any]:
        implied, redundant = ([edge._asdict() for edge in edges] for edges in (self.implied, self.redundant))
        return {**vars(self), "implied": implied, "redundant": redundant, "contradicts": list(self.contradicts)}


@dataclass(frozen=True)
class Proposal:
    id: int
    claim: Claim
    status: Status
    confidence: float
    learner: str
    verdict: Verdict
    verdict_revision: int
    evidence: list[Evidence] = field(default_factory=list)
    returned: str = ""  # why an import put it back in the queue
    consequences: Consequences = Consequences()
    alternatives: tuple[Alternative, ...] = ()
    wholes: tuple[tuple[str, float], ...] = ()
    successor: int | None = None  # the proposal that took the place of this archived one

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            **vars(self.claim),
            "confidence": self.confidence,
            "verdict": self.verdict.level,
            "reasons": list(self.verdict.reasons),
            "consequences": self.consequences.as_json(),
            "learner": self.learner,
            "evidence": [item.as_json() for item in self.evidence],
            "alternatives": [alternative.as_json() for alternative in self.alternatives],
            "wholes": [{"iri": iri, "confidence": confidence} for iri, confidence in self.wholes],
            "successor": self.successor,
        }


@dataclass(frozen=True)
class Decision:
    id: int
    proposal: int | None  # None for an edit
    curator: str
    time: str
    confirmed: bool  # the curator lets it land even if it cannot be fully checked
    repeats: int | None  # the revision of an earlier change that is to be made again
    alternative: int | None  # the number of the reading that is, or was, to be accepted in place of the proposal's
    outcome: Outcome
    reasons: tuple[str, ...]
    revision: int | None  # of the change that it made
    batch: str | None  # the same for decisions that were made in one go
    edit: Edit | None

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "edit": self.edit and self.edit.summary}


class Comment(NamedTuple):
    author: str
    time: str
    text: str
