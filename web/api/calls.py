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
class Call:
    answer: Callable[[Any], object]
    asks: type[RequestModel]
    gives: Any  # a type
    errors: tuple[int, ...]  # the statuses that are its own


def typed(*errors: int) -> Callable[[Callable[[Any], object]], View]:
    """For a function of one argument, `asked`. Its docstring describes the call."""

    def declare(answer: Callable[[Any], object]) -> View:
        types = inspect.get_annotations(answer)
        return view_of(Call(answer, types["asked"], types["return"], errors))

    return declare


def view_of(call: Call) -> View:
    serialiser = TypeAdapter(call.gives)

    @wraps(call.answer)
    def view(**_: object) -> Response:
        return Response(serialiser.dump_json(call.answer(parsed(call.asks))), mimetype="application/json")

    vars(view)["call"] = call
    return view


def call_of(view: Callable[..., object]) -> Call | None:
    return vars(view).get("call")
