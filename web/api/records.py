"""Proposals, decisions and changes, as their `as_json` gives them."""

from typing import Any

from pydantic import BaseModel

from kg.model.change import Kind
from kg.model.proposal import IndividualsAffected, Level, Outcome, Status
from kg.storage.journal.revisions import EntryKind


class RelationOfTerm(BaseModel):
    """An edge from a new concept, besides the one to its parent."""

    relation: str
    object: str


class Claim(BaseModel):
    """A change: its operations, the fields of the first, and what else it says of a new concept."""

    kind: Kind
    subject: str | None
    relation: str
    object: str | None
    text: str | None
    language: str
    scope: str | None
    object_label: str | None
    definition: str | None
    references: list[str]
    synonyms: list[str]
    relations: list[RelationOfTerm]
    equivalent_to: str | None
    parent_proposal: int | None
    operations: list[dict[str, Any]]


class AlternativeSchema(Claim):
    """Another reading, which a curator may accept in the proposal's place."""

    number: int
    confidence: float


class EdgeSchema(BaseModel):
    """A relation from one concept to another."""

    subject: str
    relation: str
    object: str


class ConsequencesSchema(BaseModel):
    """What accepting it would imply or make redundant, and the proposals that it would rule out."""

    implied: list[EdgeSchema]
    implied_count: int
    redundant: list[EdgeSchema]
    contradicts: list[int]
    individuals: IndividualsAffected


class EvidenceSchema(BaseModel):
    """A quote from a document."""

    document: str
    title: str | None
    citation: str | None
    page: int | None
    quote: str


class Whole(BaseModel):
    """What a new concept may be part of."""

    iri: str
    confidence: float


class ProposalSchema(Claim):
    """A change with its evidence and verdict."""

    id: int
    status: Status
    confidence: float
    verdict: Level
    reasons: list[str]
    consequences: ConsequencesSchema
    learner: str
    evidence: list[EvidenceSchema]
    alternatives: list[AlternativeSchema]
    wholes: list[Whole]
    successor: int | None


class CommentSchema(BaseModel):
    """A curator's remark."""

    author: str
    time: str
    text: str


class DecisionSchema(BaseModel):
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


class DiscussedProposal(ProposalSchema):
    """A proposal with its comments and decisions."""

    comments: list[CommentSchema]
    decisions: list[DecisionSchema]


class PassedOver(BaseModel):
    """A proposal that was decided already."""

    proposal: int
    reason: str


class Decided(BaseModel):
    """What came of a request to decide."""

    revision: int
    decisions: list[DecisionSchema]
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
    repeats: int | None
    unchecked: int
    is_edit: bool
    batch: str | None
    kind: EntryKind
    reason: str
