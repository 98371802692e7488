"""Which proposals a curator wants to see."""

from dataclasses import dataclass
from typing import NamedTuple

from kg.model.change import Kind
from kg.model.proposal import Level, Status


@dataclass(frozen=True)
class Selection:
    """The filters of the queue."""

    status: Status = Status.PENDING
    kind: Kind | None = None
    learner: str | None = None  # "curator" stands for all of them
    verdict: Level | None = None
    least: float = 0.0  # of the confidence
    most: float = 1.0
    about: str | None = None  # a concept at either end
    branch: str | None = None  # that concept, or one of its kinds or parts, at either end
    document: str | None = None  # the digest of one that is quoted


class Place(NamedTuple):
    """In the order of the queue."""

    confidence: float
    id: int
