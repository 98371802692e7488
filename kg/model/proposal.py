"""Proposals, their evidence, and the verdicts and decisions on them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import quote

from kg.model.change import Change, shown
from kg.model.concept import Edge

CURATOR = "curator:"  # stands before the login, in place of a learner's name

_RESOLVERS = {"PMID": "https://pubmed.ncbi.nlm.nih.gov/", "DOI": "https://doi.org/"}


def paper_url(citation: str) -> str | None:
    space, _, identifier = citation.partition(":")
    return _RESOLVERS[space.upper()] + quote(identifier) if space.upper() in _RESOLVERS and identifier else None


class Status(StrEnum):
    """Where a proposal stands."""

    PENDING = "pending"
    CHECKING = "checking"  # accepted by a curator, and waiting for the gate
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    ARCHIVED = "archived"  # its ontology has been replaced, or another reading has taken its place


class Origin(StrEnum):
    """How a proposal came to be accepted, which says where it goes when that is undone."""

    QUEUE = "queue"
    ALTERNATIVE = "alternative"  # in place of another proposal, which then comes back
    EDIT = "edit"  # at once, by hand; the queue does not list it


class Level(StrEnum):
    """How grave a verdict is."""

    OK = "ok"
    WARNING = "warning"
    CONFLICT = "conflict"


class Outcome(StrEnum):
    """What came of a decision."""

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
class Evidence:
    """A quote from a document that supports a proposal."""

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
        return paper_url(self.citation)

    def as_json(self) -> dict[str, Any]:
        named = {"document": self.document, "title": self.title or None, "citation": self.citation or None}
        return {**named, "page": self.page, "quote": self.quote}


@dataclass(frozen=True)
class Alternative:
    """Another reading, which a curator may accept in place of the proposal's."""

    claim: Change
    confidence: float
    number: int = field(default=0, compare=False)  # The queue gives it, and never to another reading of the proposal.
    parent_proposal: int | None = field(default=None, compare=False)

    def as_json(self) -> dict[str, Any]:
        reading = {**self.claim.as_json(), "parent_proposal": self.parent_proposal}
        return {"number": self.number, **reading, "confidence": self.confidence}


@dataclass(frozen=True)
class Finding:
    """A change as a learner hands it in."""

    claim: Change
    confidence: float
    learner: str
    evidence: tuple[Evidence, ...] = ()
    alternatives: tuple[Alternative, ...] = ()
    wholes: tuple[tuple[str, float], ...] = ()  # what a new concept may be part of, with confidences, best first
    signals: Mapping[str, float] = field(default_factory=dict, hash=False)  # what decisions teach the ranking about


@dataclass(frozen=True)
class Verdict:
    """What the checks find, with their reasons."""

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
class Retyped:
    """An individual, with the most specific classes that it would gain and lose."""

    iri: str
    gained: tuple[str, ...]
    lost: tuple[str, ...]


@dataclass(frozen=True)
class IndividualsAffected:
    """What a change would do to the individuals of the ontology and the data. The lists are the first of them."""

    retyped: tuple[Retyped, ...] = ()
    retyped_count: int = 0
    broken: tuple[str, ...] = ()  # they would contradict the ontology
    broken_count: int = 0
    reason: str = ""  # why the first of them would
    is_partial: bool = False  # not all were tried, so the counts are the least


@dataclass(frozen=True)
class Consequences:
    """The impact of a change, beyond what it says."""

    implied: tuple[Edge, ...] = ()  # the nearest of the new is-a and part-of pairs
    implied_count: int = 0
    redundant: tuple[Edge, ...] = ()  # asserted edges that would follow from others
    contradicts: tuple[int, ...] = ()  # pending proposals that could then not be accepted
    individuals: IndividualsAffected = IndividualsAffected()

    def as_json(self) -> dict[str, Any]:
        implied, redundant = (
            [Edge(*map(shown, edge))._asdict() for edge in edges] for edges in (self.implied, self.redundant)
        )
        individuals = json.loads(json.dumps(asdict(self.individuals)))
        for one in individuals["retyped"]:
            one["gained"] = list(map(shown, one["gained"]))
        lists = {"implied": implied, "redundant": redundant, "contradicts": list(self.contradicts)}
        return {**vars(self), **lists, "individuals": individuals}


@dataclass(frozen=True)
class Proposal:
    """A change with its evidence, confidence and alternatives."""

    id: int
    claim: Change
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
    origin: Origin = Origin.QUEUE
    parent_proposal: int | None = None  # the pending concept that this new one goes under

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            **self.claim.as_json(),
            "parent_proposal": self.parent_proposal,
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
    """A curator's acceptance or rejection of a proposal."""

    id: int
    proposal: int
    curator: str
    time: str
    confirmed: bool  # the curator lets it be committed even if it cannot be fully checked
    repeats: int | None  # the revision of an earlier change that is to be made again
    alternative: int | None  # the number of the reading that is, or was, to be accepted in place of the proposal's
    outcome: Outcome
    reasons: tuple[str, ...]
    revision: int | None  # of the change that it made
    batch: str | None  # the same for decisions that were made in one go
    edit: str | None  # the summary, if it is an edit by hand
    base: int | None  # if given, it is withdrawn unless it commits on top of this revision

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in vars(self).items() if name != "base"}
        return fields | {"proposal": None if self.edit else self.proposal}


class Comment(NamedTuple):
    """A curator's remark on a proposal."""

    author: str
    time: str
    text: str
