"""Query parameters, or a 400 that names the bad one."""

import re
from enum import StrEnum
from typing import TypeVar

from flask import abort, request

E = TypeVar("E", bound=StrEnum)


def number(name: str, default: int, least: int = 1, most: int = 10_000_000) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch("[0-9]{1,9}", text) or not least <= int(text) <= most:
        abort(400, f"{name} must be a whole number from {least} to {most}.")
    return int(text)


def choice(name: str, options: type[E]) -> E | None:
    text = request.args.get(name)
    if text and text not in list(options):
        abort(400, f"{name} must be one of: {', '.join(options)}.")
    return options(text) if text else None
