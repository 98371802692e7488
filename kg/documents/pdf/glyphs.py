"""A page's glyphs as runs of text with their places."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from kg.documents.prose import one_line, superscript

_LINE_END_HYPHENS = (0x02, 0xFFFE)  # as PDFium marks them
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx|\.b$", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it$|cmti|sfti|\.i$", re.IGNORECASE)
_SPACE, _GUTTER = 0.18, 0.8  # the least of each, in ems
_ACCENTS = dict(zip("´`¨ˆ˜ˇ˚", "\u0301\u0300\u0308\u0302\u0303\u030c\u030a", strict=True))


@dataclass(frozen=True)
class Run:
    """Text on one line without a wide gap. Lengths are in points, and `y` is the baseline, growing downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    emphasised: tuple[str, ...] = ()  # its stretches of bold or italic type


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_italic: bool
    after_space: bool


def read_runs(text_page: Any) -> list[Run]:
    """In the direction of most of the text, which leaves out watermarks and stamps along the margin."""
    by_angle: dict[int, list[_Glyph]] = defaultdict(list)
    for angle, glyph in _glyphs(text_page):
        by_angle[angle].append(glyph)
    runs = map(_run, _stretches(max(by_angle.values(), key=len, default=[])))
    return list(dict.fromkeys(run for run in runs if run.text))


def _glyphs(page: Any) -> Iterator[tuple[int, _Glyph]]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    owner, after_space, angle, size, face, cos, sin = None, False, 0, 0.0, (False, False), 1.0, 0.0
    for index in range(pdfium.FPDFText_CountChars(page)):
        code = pdfium.FPDFText_GetUnicode(page, index)
        text = "-" if code in _LINE_END_HYPHENS else chr(code) if 32 <= code < 0x110000 else "\ufffd"
        if text.isspace() or code in (9, 10, 13):
            after_space = after_space or code not in (10, 13)
            continue
        if (current := bytes(pdfium.FPDFText_GetTextObject(page, index))) != owner:
            owner, (angle, size, face) = current, _style(page, index)
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        pdfium.FPDFText_GetCharOrigin(page, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(page, index, box)
        start, end = box.left * cos + box.bottom * sin, box.right * cos + box.top * sin
        if size > 1:
            baseline = x.value * sin - y.value * cos
            yield angle, _Glyph(text, min(start, end), max(start, end), baseline, size, *face, after_space)
        after_space = False


def _style(page: Any, index: int) -> tuple[int, float, tuple[bool, bool]]:
    matrix, font = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 10) * 10 % 360
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    face = bool(_BOLD.search(font.value)), bool(_ITALIC.search(font.value))
    return angle, round(abs(pdfium.FPDFText_GetFontSize(page, index)) * scale, 1), face


def _stretches(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    stretch: list[_Glyph] = []
    for glyph in glyphs:
        if stretch:
            last, em = stretch[-1], max(stretch[-1].size, glyph.size)
            if (
                abs(glyph.y - last.y) > 0.7 * em
                or glyph.left - last.right > _GUTTER * em
                or glyph.left < last.left - em
            ):
                yield stretch
                stretch = []
        stretch.append(glyph)
    if stretch:
        yield stretch


def _run(glyphs: list[_Glyph]) -> Run:
    sizes = sorted(glyph.size for glyph in glyphs)
    size = sizes[len(sizes) * 3 // 4]
    baselines = sorted(glyph.y for glyph in glyphs if glyph.size == size)
    y, text, right = baselines[len(baselines) // 2], "", math.inf
    for is_raised, group in groupby(glyphs, lambda glyph: glyph.y < y - 0.2 * size and glyph.size < 0.95 * size):
        piece = ""
        for glyph in group:
            gap = (glyph.left - right) / size
            piece += " " * (gap > 2 * _SPACE or (glyph.after_space and gap > -_SPACE)) + glyph.text
            right = glyph.right
        spaces = " " * piece.startswith(" ")
        text += spaces + superscript(text + spaces, piece.lstrip()) if is_raised else piece
    # TeX draws an accent, and then the letter under it.
    text = re.sub("([´¨ˆ˜ˇ˚]|(?<=[a-z])`)([a-zA-Zı])", lambda m: m[2].replace("ı", "i") + _ACCENTS[m[1]], text)
    # A pair of surrogates comes as two glyphs.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = one_line(re.sub("\xad$", "-", text).replace("\u2010", "-").replace("\u2011", "-"))
    is_bold = sum(glyph.is_bold for glyph in glyphs) > 0.9 * len(glyphs)
    marked = (group for is_marked, group in groupby(glyphs, lambda g: g.is_bold or g.is_italic) if is_marked)
    emphasised = tuple("".join(" " * glyph.after_space + glyph.text for glyph in group) for group in marked)
    return Run(text, glyphs[0].left, max(glyph.right for glyph in glyphs), y, size, is_bold, emphasised)
