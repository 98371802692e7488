"""What clients send, and how much of it is taken."""

from typing import Literal, TypeVar

from pydantic import BaseModel, PositiveInt, TypeAdapter, ValidationError, model_validator

from kg.errors import InputError, LimitError

T = TypeVar("T")
MOST_QUERIES = 100
MOST_TYPES = 10  # different ones in a batch, since each is a branch to work out
MOST_VALUES = 1000  # of properties, in a batch
MOST_CELLS = 10_000  # concepts times properties, in an extension


class EntityReference(BaseModel):
    """A concept or property, given by its ID."""

    id: str


Value = str | bool | int | float | EntityReference


class PropertyCondition(BaseModel):
    """Values of which a candidate should have one for a property."""

    pid: str
    v: Value | list[Value]

    @property
    def values(self) -> list[str]:
        """Without those of blank cells."""
        given = self.v if isinstance(self.v, list) else [self.v]
        texts = (value.id if isinstance(value, EntityReference) else str(value) for value in given)
        return [text.strip() for text in texts if text.strip()]


class ReconciliationQuery(BaseModel):
    """One cell to match, with the types and properties that narrow it down."""

    query: str = ""
    type: str | list[str] = []
    type_strict: Literal["any", "should", "all"] = "any"
    limit: PositiveInt = 10
    properties: list[PropertyCondition] = []

    @model_validator(mode="after")
    def _asks_something(self) -> "ReconciliationQuery":
        if "query" not in self.model_fields_set and not self.properties:
            raise ValueError("give a query or properties")
        return self

    @property
    def types(self) -> list[str]:
        return [name for name in dict.fromkeys([self.type] if isinstance(self.type, str) else self.type) if name]


class ExtensionRequest(BaseModel):
    """The concepts and properties to fetch as new columns."""

    ids: list[str]
    properties: list[EntityReference]


_BATCH, _EXTENSION = TypeAdapter(dict[str, ReconciliationQuery]), TypeAdapter(ExtensionRequest)


def read_batch(text: str) -> dict[str, ReconciliationQuery]:
    batch = _read(_BATCH, text, "queries")
    queries = batch.values()
    _check_limit(MOST_QUERIES, len(batch), "queries")
    _check_limit(MOST_TYPES, len({name for query in queries for name in query.types}), "different types")
    _check_limit(MOST_VALUES, sum(len(c.values) or 1 for query in queries for c in query.properties), "property values")
    return batch


def read_extension(text: str) -> ExtensionRequest:
    extension = _read(_EXTENSION, text, "extend")
    _check_limit(MOST_CELLS, max(len(extension.ids), 1) * len(extension.properties), "cells")
    return extension


def _read(shape: TypeAdapter[T], text: str, parameter: str) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, [parameter, *first['loc']]))}: {first['msg']}.") from error


def _check_limit(most: int, count: int, things: str) -> None:
    if count > most:
        raise LimitError(f"A request may have {most:,} {things}, and this one has {count:,}. Send it in parts.")
