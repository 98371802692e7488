"""A lookup for one name, made into one for many."""

import time
from dataclasses import dataclass
from types import GenericAlias
from typing import Any, Generic, TypeVar

from flask import abort
from pydantic import Field, create_model

from kg.errors import LimitError
from kg.navigation.batches import batch
from web.api.endpoints import Endpoint, View, endpoint_of, view_of
from web.errors import Problem, problem
from web.parameters import RequestModel
from web.state import workspace

T = TypeVar("T")
MOST_NAMES = 1000
MOST_ITEMS = 100_000  # in all the pages of one answer


@dataclass(frozen=True)
class ResultSchema(Generic[T]):
    """The value or the error for one name of a batch."""

    name: str
    value: T | None
    error: Problem | None


def batched(view: View, field: str) -> View:
    """It takes a list of `names` in place of this field."""
    single = endpoint_of(view)
    assert single

    def handler(params: RequestModel) -> list[ResultSchema[object]]:
        options, seconds = dict(params), workspace().settings.limits.query_seconds
        names, deadline = options.pop("names"), time.monotonic() + seconds
        if len(names) * options.get("limit", 1) > MOST_ITEMS:
            abort(400, f"The number of names times the limit may be at most {MOST_ITEMS:,}.")

        def one(name: str) -> object:
            if time.monotonic() > deadline:
                raise LimitError(f"The batch took more than the limit of {seconds:g} s. Send fewer names at once.")
            return single.handler(single.request_model.model_construct(None, **options | {field: name}))

        return [
            ResultSchema(found.name, found.value, problem(found.error) if found.error else None)
            for found in batch(one, names)
        ]

    handler.__name__, handler.__doc__ = (
        f"batch_{view.__name__}",
        f"{(view.__doc__ or '').split('.')[0]}, for many names.",
    )
    fields: dict[str, Any] = {
        name: (f.annotation, f) for name, f in single.request_model.model_fields.items() if name != field
    }
    names = Field(max_length=MOST_NAMES, description="One that is unknown gets an `error`, and fails no other.")
    request_model = create_model(
        f"Batch{single.request_model.__name__}", __base__=RequestModel, names=(list[str], names), **fields
    )
    return view_of(Endpoint(handler, request_model, GenericAlias(list, ResultSchema[single.response_type]), (422,)))  # type: ignore[name-defined]
