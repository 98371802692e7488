"""A file's text: decoding it, and editing parts of it without touching the rest."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kg.encodings import BOM
from kg.errors import ContentError

NOT_UTF_8 = "this is not UTF-8 text. Save the file as UTF-8."


class TextEdit(NamedTuple):
    """New text for a span of a file."""

    start: int
    end: int
    text: str = ""  # with "\n" for the file's line ending


def decode(content: bytes) -> str:
    """For the syntaxes that are UTF-8 by definition. A byte order mark stays, so that edits keep it."""
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        raise ContentError(NOT_UTF_8, content.count(b"\n", 0, error.start) + 1) from error


def plain(text: str) -> str:
    """As it would be without a byte order mark and Windows line ends."""
    return text.removeprefix(BOM).replace("\r\n", "\n")


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_ending(text: str) -> str:
    first = re.search(r"\r\n?|\n", text)
    return first[0] if first else "\n"


def edited(text: str, edits: Iterable[TextEdit]) -> str:
    """Insertions at one place keep their order. Where cuts overlap, all that they cover goes."""
    ending, position = line_ending(text), 0
    pieces: list[str] = []
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += text[position:start], new.replace("\n", ending)
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def cut(text: str, start: int, end: int, *, with_gap: bool = False) -> TextEdit:
    """Removes a span, with its lines if it has them to itself, and perhaps with an empty line above."""
    line_start = text.rfind("\n", 0, start) + 1
    rest = re.compile(r"[ \t]*(?:\r?\n|\Z)").match(text, end)
    if not rest or text[line_start:start].strip():
        return TextEdit(start, end)
    return TextEdit(above_gap(text, line_start) if with_gap else line_start, rest.end())


def above_gap(text: str, line_start: int) -> int:
    """The start of the empty line above this one, if there is one."""
    gap = re.search(r"(?<=\n)\r?\n\Z", text[max(line_start - 3, 0) : line_start])
    return line_start - (len(gap[0]) if gap else 0)


def lines_before(text: str, position: int, lines: str) -> TextEdit:
    """Inserts whole lines, above the line of this position if nothing precedes it there."""
    line_start = text.rfind("\n", 0, position) + 1
    if text[line_start:position].strip():
        return TextEdit(position, position, "\n" + lines)
    return TextEdit(line_start, line_start, lines)


def lines_after(text: str, position: int, lines: str) -> TextEdit:
    """Below the line of this position, unless something other than a comment follows on it."""
    rest = re.compile(r"[ \t]*(?:#[^\r\n]*)?\r?\n").match(text, position)
    return TextEdit(rest.end(), rest.end(), lines + "\n") if rest else TextEdit(position, position, f"\n{lines}\n")
