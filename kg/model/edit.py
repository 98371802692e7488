"""What a curator changes by hand, other than by adding a concept, relation or synonym. Those are proposals."""

from dataclasses import dataclass, field
from enum import StrEnum

from kg.model.axioms import Delta
from kg.model.concept import IS_A


class Action(StrEnum):
    REMOVE_RELATION = "remove-relation"  # `relation` to `old`
    MOVE = "move"  # `relation` from `old` to `new`
    REMOVE_NAME = "remove-name"  # `old`, in its `language` and `scope`
    LABEL = "label"  # `new` in place of `old`, if there is one; with a `scope`, `old` stays as a synonym
    DEFINE = "define"  # `new` in place of `old`, and either may be empty
    RETIRE = "retire"  # `new` is the replacement, if there is one
    MERGE = "merge"  # into `new`
    PATCH = "patch"  # as much of `delta` as the ontology lacks


@dataclass(frozen=True)
class Edit:
    """It says what is meant. The axioms are worked out at the revision that it lands on."""

    action: Action
    summary: str
    subject: str = ""
    relation: str = IS_A
    old: str = ""
    new: str = ""
    language: str = ""
    scope: str = ""
    delta: Delta = field(default_factory=Delta)
    unless: Delta = field(default_factory=Delta)  # if the ontology has this, the edit has been made already
    undoes: int | None = None
    revision: int | None = None  # if given, it is withdrawn unless it lands on this one
