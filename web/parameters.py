"""A request's parameters, or a 400 that names the bad one."""

import re
from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

from flask import abort, request

from kg.model.proposal import Kind, Level, Status
from kg.model.selection import Selection
from web.state import concepts

E = TypeVar("E", bound=StrEnum)
MOST_AT_ONCE = 500  # proposals in a bulk action
_NUMBER = "[0-9]{1,15}"


def given() -> Mapping[str, str]:
    """From the query, and from a form or a JSON object."""
    if not request.is_json or not request.content_length:
        return request.values
    if not isinstance(body := request.get_json(), dict):
        abort(400, "Send a JSON object.")
    return {**request.args, **{key: _as_text(key, value) for key, value in body.items() if value is not None}}


def _as_text(name: str, value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, int) for item in value):
        return ",".join(map(str, value))
    if isinstance(value, list | dict) or re.search("[\ud800-\udfff]", str(value)):
        abort(400, f"{name} must be text, a number or a list of IDs.")
    return str(value).lower() if isinstance(value, bool) else str(value)


def text(name: str, default: str | None = "") -> str:
    """With no default, it must be given."""
    value = given().get(name, default)
    if value is None:
        abort(400, f"Give {name}.")
    return value


def flag(name: str) -> bool:
    return text(name).lower() in ("true", "1", "on", "yes")


def number(name: str, default: int, least: int = 1, most: int = 10**12) -> int:
    if not (value := text(name)):
        return default
    if not re.fullmatch(_NUMBER, value) or not least <= int(value) <= most:
        abort(400, f"{name} must be a whole number from {least} to {most}.")
    return int(value)


def numbers(name: str, most: int = MOST_AT_ONCE) -> list[int]:
    values = text(name).split(",") if text(name) else []
    if len(values) > most or not all(re.fullmatch(_NUMBER, value) for value in values):
        abort(400, f"{name} must be at most {most:,} IDs, with commas between them.")
    return list(map(int, values))


def fraction(name: str, default: float) -> float:
    value = text(name).strip().replace(",", ".") or str(default)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+(e-[0-9]+)?", value) or float(value) > 1:
        abort(400, f"{name} must be a number from 0 to 1.")
    return float(value)


def choice(name: str, options: type[E]) -> E | None:
    value = text(name).lower()
    if value and value not in list(options):
        abort(400, f"{name} must be one of: {', '.join(options)}.")
    return options(value) if value else None


def concept(name: str) -> str | None:
    return concepts().resolve(value) if (value := text(name).strip()) else None


def selection() -> Selection:
    return Selection(
        choice("status", Status) or Status.PENDING,
        choice("kind", Kind),
        text("learner") or None,
        choice("verdict", Level),
        fraction("min_confidence", 0.0),
        fraction("max_confidence", 1.0),
        concept("about"),
        concept("branch"),
        text("document") or None,
    )
