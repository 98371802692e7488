"""A request's parameters, or a 400 that names the bad one."""

import json
import re
import reprlib
from enum import StrEnum
from typing import Annotated, Any, TypeVar, get_args, get_origin

from flask import abort, request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from kg.model.change import Kind
from kg.model.proposal import Level, Status
from kg.model.selection import Selection
from web.state import concepts

MOST_AT_ONCE = 500  # proposals in a bulk action
LARGEST = 10**12


def _listed(value: object) -> list[str]:
    """As text, so that JSON's `true` is not taken for 1."""
    return [part for item in (value if isinstance(value, list) else [value]) for part in str(item).split(",")]


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _with_point(value: object) -> object:
    return value.replace(",", ".") if isinstance(value, str) else value


Count = Annotated[int, Field(ge=0, le=LARGEST)]
Id = Annotated[int, Field(ge=1, le=LARGEST)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), BeforeValidator(_with_point)]
ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
WITH_COMMAS, ANY_CASE = BeforeValidator(_listed), BeforeValidator(_lower)
_FLAG, _COUNT, _COUNTS = TypeAdapter(bool), TypeAdapter(Count), TypeAdapter(list[Count])
_FRACTION = TypeAdapter(Fraction)


class RequestModel(BaseModel):
    """What a call takes. Both its checks and its part of the OpenAPI document come from this."""

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


A = TypeVar("A", bound=RequestModel)
E = TypeVar("E", bound=StrEnum)
T = TypeVar("T")


def parsed(model: type[A]) -> A:
    """From the path, the query, and a form or a JSON object. Null counts as left out, as does "" unless it is text."""
    values, others, given = request.values, _json_object() | (request.view_args or {}), {}
    for name, field in model.model_fields.items():
        is_list = list in map(get_origin, (field.annotation, *get_args(field.annotation)))
        value = others.get(name, values.getlist(name) if is_list and name in values else values.get(name))
        if value is not None and (value != "" or field.annotation in (str, str | None)):
            given[name] = value
    unknown = {*values, *others} - {*model.model_fields, "csrf_token"}
    if unknown and model.model_config.get("extra") == "forbid":
        abort(400, f"There is no field “{min(unknown)[:80]}”. Choose from: {', '.join(model.model_fields)}.")
    try:
        return model.model_validate(given)
    except ValidationError as error:
        abort(400, " ".join(map(_validation_message, error.errors()[:3])))


def _json_object() -> dict[str, Any]:
    if not request.is_json or not (data := request.get_data()):
        return {}
    try:  # Unlike Python's reader, this one refuses half a surrogate pair and deep nesting.
        body = from_json(data.decode(json.detect_encoding(data)), allow_inf_nan=False)
    except ValueError as error:
        abort(400, f"The body is not valid JSON: {error}.")
    return body if isinstance(body, dict) else abort(400, "Send a JSON object.")


def _validation_message(error: ErrorDetails, name: str = "") -> str:
    name = name or str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        return f"{name} have no field “{error['loc'][-1]}”."
    if error["type"] == "missing" and error["loc"][1:]:
        return f"Give each of {name} its {error['loc'][-1]}."
    if error["type"] == "missing":
        return f"Give {name}."
    return f"{name} cannot be {reprlib.repr(error['input'])}. {error['msg']}."


class ProposalFilters(RequestModel):
    """The parameters that narrow down the queue."""

    status: Annotated[Status, ANY_CASE] = Status.PENDING
    kind: Annotated[Kind | None, ANY_CASE] = None
    learner: str = Field("", description="`curator` stands for all curators.")
    verdict: Annotated[Level | None, ANY_CASE] = None
    min_confidence: Fraction = 0
    max_confidence: Fraction = 1
    about: str = Field("", description="A concept at either end.")
    branch: str = Field("", description="That concept, or one of its kinds or parts, at either end.")
    document: str = Field("", description="One that is quoted, by the last part of its page's URL.")

    def selection(self) -> Selection:
        return Selection(
            self.status,
            self.kind,
            self.learner or None,
            self.verdict,
            self.min_confidence,
            self.max_confidence,
            resolved(self.about),
            resolved(self.branch),
            self.document or None,
        )


def resolved(name: str) -> str | None:
    return concepts().resolve(name) if name.strip() else None


# Pages read their few parameters one by one.


def text(name: str, default: str | None = "") -> str:
    """With no default, it must be given."""
    value = request.values.get(name, default)
    if value is None:
        abort(400, f"Give {name}.")
    return value


def flag(name: str) -> bool:
    return _checked(name, _FLAG, text(name) or False)


def number(name: str, default: int) -> int:
    return _checked(name, _COUNT, text(name) or default)


def numbers(name: str, most: int = MOST_AT_ONCE) -> list[int]:
    values = _listed(text(name)) if text(name) else []
    if len(values) > most:
        abort(400, f"{name} must be at most {most:,} IDs, with commas between them.")
    return _checked(name, _COUNTS, values)


def fraction(name: str, default: float) -> float:
    return _checked(name, _FRACTION, text(name) or default)


def choice(name: str, options: type[E]) -> E | None:
    return _checked(name, TypeAdapter(options), text(name).lower()) if text(name) else None


def concept(name: str) -> str | None:
    return resolved(text(name))


def _checked(name: str, kind: TypeAdapter[T], value: object) -> T:
    try:
        return kind.validate_python(value)
    except ValidationError as error:
        abort(400, _validation_message(error.errors()[0], name))


def local_address(name: str) -> str | None:
    """Only that of a page of this server."""
    return wanted if re.fullmatch(rf"{re.escape(request.script_root)}/(?![/\\])[!-~]*", wanted := text(name)) else None
