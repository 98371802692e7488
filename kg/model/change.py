"""The one kind of change: an ordered list of operations. This is their data; `kg.curation.changes` plans them."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, ClassVar, Self
from urllib.parse import quote, unquote

from kg.errors import StorageError
from kg.model.concept import IS_A, PART_OF, Edge

PLACEHOLDER = "urn:ontograft:awaited:"
OPERATIONS: dict[str, type["OperationData"]] = {}  # by action; each class enters itself


class Kind(StrEnum):
    """What a proposal is about, as the queue groups and filters it."""

    RELATION = "relation"
    SYNONYM = "synonym"
    CONCEPT = "concept"
    MAPPING = "mapping"
    DEFINITION = "definition"
    LOGICAL_DEFINITION = "logical-definition"
    EDIT = "edit"


def placeholder(label: str, qualifier: str) -> str:
    """Stands for a concept while it has no ID. `qualifier` is the IRI that it had, or else its label's language."""
    return f"{PLACEHOLDER}{quote(label)}#{qualifier}"


def is_placeholder(iri: str | None) -> bool:
    return (iri or "").startswith(PLACEHOLDER)


def label_of(placeholder: str) -> str:
    return unquote(placeholder.removeprefix(PLACEHOLDER).partition("#")[0])


def shown(iri: str) -> str:
    """As JSON gives it. A placeholder's qualifier changes with an undo, and is of no use to others."""
    return iri.partition("#")[0] if is_placeholder(iri) else iri


def former_iri(placeholder: str) -> str | None:
    qualifier = placeholder.partition("#")[2]
    return qualifier if is_placeholder(placeholder) and ":" in qualifier else None


@dataclass(frozen=True)
class OperationData:
    """What an operation says. A subclass declares as fields those of the names below that it uses."""

    action: ClassVar[str]  # its name in the journal and the API
    kind: ClassVar[Kind] = Kind.EDIT
    concept_fields: ClassVar[tuple[str, ...]] = ("subject",)  # those that hold a concept of this ontology
    # It only adds facts that the index holds, so planning and checking it need not read the file's axioms.
    is_additive: ClassVar[bool] = False

    subject = relation = object = text = language = scope = object_label = ""
    references = tuple[str, ...]()

    def __init_subclass__(cls) -> None:
        if "action" in vars(cls):
            OPERATIONS[cls.action] = cls

    @property
    def iris(self) -> list[str]:
        return [iri for name in self.concept_fields if (iri := getattr(self, name))]

    @property
    def key(self) -> str:
        """Equal for operations that say the same."""
        return json.dumps(self.as_json(), ensure_ascii=False, sort_keys=True)

    @property
    def topic(self) -> str:
        """Equal for operations that compete: the learners have one proposal pending on each topic."""
        return self.key

    def sentence(self, concepts: Any, *, done: bool) -> str:
        """With `done`, as the history tells it."""
        raise NotImplementedError

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, **{key: names[iri] for key in self.concept_fields if (iri := getattr(self, key)) in names})

    def as_json(self) -> dict[str, Any]:
        return {"action": self.action} | {
            name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items() if value
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(**fields)


def _of_first(name: str) -> Any:
    return property(lambda change: getattr(change.operations[0], name) or None)


@dataclass(frozen=True, init=False)
class Change:
    """Operations that are checked, committed and undone as one. The first says what the change is about."""

    operations: tuple[OperationData, ...]

    object, text, scope, object_label = map(_of_first, ("object", "text", "scope", "object_label"))

    def __init__(self, *operations: OperationData) -> None:
        vars(self)["operations"] = operations

    @property
    def kind(self) -> Kind:
        first, *others = self.operations
        return Kind.EDIT if others and first.kind is not Kind.CONCEPT else first.kind

    @property
    def subject(self) -> str | None:
        """None for a new concept that has no ID."""
        subject = self.operations[0].subject
        return None if self.kind is Kind.CONCEPT and is_placeholder(subject) else subject or None

    @property
    def relation(self) -> str:
        return self.operations[0].relation or self.operations[0].action

    @property
    def language(self) -> str:
        return self.operations[0].language

    @property
    def edge(self) -> Edge:
        """What a relation or a new concept adds to the graph."""
        first = self.operations[0]
        return Edge(first.subject, first.relation, first.object)

    @property
    def is_additive(self) -> bool:
        return all(operation.is_additive for operation in self.operations)

    @property
    def is_association(self) -> bool:
        return self.kind is Kind.RELATION and self.relation not in (IS_A, PART_OF)

    @property
    def iris(self) -> list[str]:
        return list(dict.fromkeys(iri for operation in self.operations for iri in operation.iris))

    @property
    def concepts(self) -> list[str]:
        """Those that it names, and does not create."""
        new = {operation.subject for operation in self.operations if operation.kind is Kind.CONCEPT}
        return [iri for iri in self.iris if iri not in new]

    @property
    def definition(self) -> OperationData | None:
        """The operation that defines a new concept, or the one of a definition."""
        return self._giving(Kind.DEFINITION)

    @property
    def logical_definition(self) -> OperationData | None:
        return self._giving(Kind.LOGICAL_DEFINITION)

    def _giving(self, kind: Kind) -> OperationData | None:
        return next(iter(self.operations if self.kind is kind else self.further(kind)), None)

    def further(self, kind: Kind) -> list[OperationData]:
        """What else it says of its new concept."""
        return [one for one in self.operations[1:] if one.kind is kind] if self.kind is Kind.CONCEPT else []

    @property
    def key(self) -> str:
        return self._joined(lambda operation: operation.key)

    @property
    def topic(self) -> str:
        return self._joined(lambda operation: operation.topic)

    def renamed(self, names: Mapping[str, str]) -> "Change":
        return Change(*(operation.renamed(names) for operation in self.operations)) if names else self

    def in_place_of(self, other: "Change") -> "Change":
        """As another reading of it. What waits for the other's new concept then waits for this one's."""
        is_same_concept = self.kind is other.kind is Kind.CONCEPT
        return self.renamed({self.edge.subject: other.edge.subject}) if is_same_concept else self

    def as_json(self) -> dict[str, Any]:
        fields = ("kind", "subject", "relation", "object", "text", "language", "scope", "object_label")
        public = self.renamed({iri: shown(iri) for iri in self.iris if is_placeholder(iri)})
        first = {name: getattr(public, name) for name in fields}
        first["object"] = None if self.kind is Kind.CONCEPT and is_placeholder(self.object) else first["object"]
        definition = self.definition
        return first | {
            "definition": definition.text if definition else None,
            "references": list(definition.references) if definition else [],
            "synonyms": [one.text for one in public.further(Kind.SYNONYM)],
            "relations": [{"relation": one.relation, "object": one.object} for one in public.further(Kind.RELATION)],
            "equivalent_to": logical.text or None if (logical := self.logical_definition) else None,
            "operations": public.operations_json(),
        }

    def operations_json(self) -> list[dict[str, Any]]:
        return [operation.as_json() for operation in self.operations]

    @classmethod
    def from_json(cls, operations: list[dict[str, Any]]) -> "Change":
        if unknown := {fields["action"] for fields in operations} - OPERATIONS.keys():
            raise StorageError(
                f"The workspace holds the operation “{min(unknown)}”, which this program lacks. "
                "Open it with the version or the extension that wrote it."
            )
        return cls(*(OPERATIONS[fields.pop("action")].from_json(fields) for fields in map(dict, operations)))

    def _joined(self, part: Callable[[OperationData], str]) -> str:
        """A new concept is the same whatever else is said of it."""
        return "\n".join(map(part, self.operations[:1] if self.kind is Kind.CONCEPT else self.operations))
