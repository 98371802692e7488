"""Plain text."""

import re
from collections.abc import Iterator

from kg.documents.document import Document
from kg.documents.limits import MAX_CHARACTERS, TOO_LONG
from kg.documents.prose import Paragraph, compose, legible
from kg.documents.references import BACK_MATTER, REFERENCES, own_citations, without_references
from kg.errors import ContentError


def read_plain(text: str, name: str) -> Document:
    if len(text) > MAX_CHARACTERS:
        raise ContentError(TOO_LONG)
    pages = legible(text).split("\f")  # as programs that turn a PDF into text divide them
    paragraphs = [
        Paragraph(paragraph, pages=((0, number),) if len(pages) > 1 else ())
        for number, page in enumerate(pages, 1)
        for paragraph in _paragraphs(page)
        if paragraph
    ]
    first = paragraphs[0].text if len(paragraphs) > 1 else ""
    is_title = re.fullmatch(r".{0,200}[^\s.,;:]", first) and not own_citations(paragraphs[:1])
    return compose(name, without_references(paragraphs), first if is_title else "", own_citations(paragraphs))


def _paragraphs(page: str) -> Iterator[str]:
    """The headings around a reference list often have no blank line beside them."""
    lines: list[str] = []
    for line in map(str.rstrip, page.split("\n")):
        if not line or REFERENCES.fullmatch(line) or (line[0].isupper() and BACK_MATTER.match(line)):
            yield "\n".join(lines).strip()
            lines = []
        if REFERENCES.fullmatch(line) and not line.islower():
            yield line.strip()
        else:
            lines.append(line)
    yield "\n".join(lines).strip()
