"""Routes whose signatures say what they take and give."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from flask import Response
from pydantic import TypeAdapter

from web.parameters import RequestModel, parsed

View = Callable[..., Response]


@dataclass(frozen=True)
class Endpoint:
    """An API route's handler, with the types that it takes and gives."""

    handler: Callable[[Any], object]
    request_model: type[RequestModel]
    response_type: Any  # a type
    errors: tuple[int, ...]  # the statuses that are its own


def typed(*errors: int) -> Callable[[Callable[[Any], object]], View]:
    """For a function whose one argument is a RequestModel. Its docstring describes the endpoint."""

    def declare(handler: Callable[[Any], object]) -> View:
        request_model, response_type = inspect.get_annotations(handler).values()
        return view_of(Endpoint(handler, request_model, response_type, errors))

    return declare


def view_of(endpoint: Endpoint) -> View:
    serialiser = TypeAdapter(endpoint.response_type)

    @wraps(endpoint.handler)
    def view(**_: object) -> Response:
        return Response(
            serialiser.dump_json(endpoint.handler(parsed(endpoint.request_model))), mimetype="application/json"
        )

    vars(view)["endpoint"] = endpoint
    return view


def endpoint_of(view: Callable[..., object]) -> Endpoint | None:
    return vars(view).get("endpoint")
