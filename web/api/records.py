"""Proposals, decisions and changes, as their `as_json` gives them."""

from typing import Any

from pydantic import BaseModel

from kg.model.change import Kind
from kg.model.proposal import Level, Outcome, Status
from kg.storage.journal.revisions import EntryKind


class Claim(BaseModel):
    kind: Kind
    subject: str | None
    relation: str
    object: str | None
    text: str | None
    language: str
    scope: str | None
    object_label: str | None
    operations: list[dict[str, Any]]


class Alternative(Claim):
    """Another reading, which a curator may accept in the proposal's place."""

    number: int
    confidence: float


class Edge(BaseModel):
    subject: str
    relation: str
    object: str


class Consequences(BaseModel):
    """What accepting it would imply or make redundant, and the proposals that it would rule out."""

    implied: list[Edge]
    implied_count: int
    redundant: list[Edge]
    contradicts: list[int]


class Evidence(BaseModel):
    document: str
    title: str | None
    citation: str | None
    page: int | None
    quote: str


class Whole(BaseModel):
    """What a new concept may be part of."""

    iri: str
    confidence: float


class Proposal(Claim):
    id: int
    status: Status
    confidence: float
    verdict: Level
    reasons: list[str]
    consequences: Consequences
    learner: str
    evidence: list[Evidence]
    alternatives: list[Alternative]
    wholes: list[Whole]
    successor: int | None


class Comment(BaseModel):
    author: str
    time: str
    text: str


class Decision(BaseModel):
    """On a proposal or an edit. While its outcome is `checking`, ask again by its `id`."""

    id: int
    proposal: int | None
    edit: str | None
    curator: str
    time: str
    outcome: Outcome
    reasons: list[str]
    revision: int | None
    confirmed: bool
    alternative: int | None
    repeats: int | None
    batch: str | None


class DiscussedProposal(Proposal):
    comments: list[Comment]
    decisions: list[Decision]


class PassedOver(BaseModel):
    """A proposal that was decided already."""

    proposal: int
    reason: str


class Decided(BaseModel):
    revision: int
    decisions: list[Decision]
    passed_over: list[PassedOver]


class Revision(BaseModel):
    """An entry of the history."""

    revision: int
    time: str
    author: str
    summary: str
    proposal: int | None
    concept: str | None
    undoes: int | None
    unchecked: int
    is_edit: bool
    batch: str | None
    kind: EntryKind
    reason: str
