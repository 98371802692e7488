"""Markdown."""

import re

from markdown_it import MarkdownIt

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.html import PROSE, parse_html
from kg.documents.limits import MAX_CHARACTERS, TOO_LONG
from kg.documents.prose import Paragraph, compose, legible
from kg.documents.references import own_citations, without_references
from kg.errors import ContentError

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=\s*(?:#.*\n\s*)*[\w-]+ ?[:=])((?:.*\n)*?)(?:\1|\.\.\.) *(?:\n|$)")
_FIELD = re.compile(r"^(title|doi|pmid) ?[:=] *(?:[>|][-+]?)?(.*(?:\n[ \t]+\S.*)*)", re.IGNORECASE | re.MULTILINE)
_NOTE_MARK = re.compile(r"\[\^[\w-]{1,40}]:?")
_DEEPEST = 100  # markdown-it leaves out what lies deeper


def read_markdown(text: str, name: str) -> Document:
    if len(text) > MAX_CHARACTERS:
        raise ContentError(TOO_LONG)
    text, fields = legible(text), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = {key.lower(): _unquoted(value.strip()) for key, value in _FIELD.findall(front[2])}
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    tokens = parser.parse(_NOTE_MARK.sub("", text))
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise ContentError(f"it is nested deeper than the limit of {_DEEPEST} levels.")
    for child in (child for token in tokens for child in token.children or ()):
        # A sentence that mentions <script> or <title> would lose all that follows it.
        if child.type == "html_inline" and not re.match(r"(?i)</?(?:sup|br)\b", child.content):
            child.content = ""
    paragraphs = PROSE.paragraphs(parse_html(parser.renderer.render(tokens, parser.options, {})))
    title = fields.get("title") or next((paragraph.text for paragraph in paragraphs[:1] if paragraph.level), "")
    citations = [citation_of(kind, fields.get(kind, "")) for kind in ("pmid", "doi")]
    # Rendering runs the lines of a paragraph together, and a citation is told by standing on its own.
    lines = [Paragraph(line) for line in text.split("\n", 200)[:200]]
    return compose(
        name, without_references(paragraphs), title, [*citations, *own_citations(lines), *own_citations(paragraphs)]
    )


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in ("'", '"') and value.endswith(value[0]) else value
