"""What RDF/XML and OWL/XML share: safe streaming, and the places of elements in the text."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from xml.sax.saxutils import escape

from lxml import etree

from kg.encodings import marked_codec
from kg.errors import ContentError
from kg.formats.limits import TOO_DEEP, TOO_LONG
from kg.formats.text import TextEdit, edited

NAMESPACE = "http://www.w3.org/XML/1998/namespace"
LANGUAGE = f"{{{NAMESPACE}}}lang"
ILLEGAL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_MARKUP = re.compile(
    rf"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?:[^\[>"']|{_QUOTED})*+[\[>]|(?P<tag><(?:[^>"']++|{_QUOTED})*+>)""",
    re.DOTALL,
)
_LIMITS = {
    "amplification": "its entities expand past the limit of 5 times the file's size.",
    "entity nesting": TOO_DEEP,
    "Excessive depth": TOO_DEEP,
    "too long": TOO_LONG,
    "Buffer size limit": TOO_LONG,
}


def elements(content: bytes) -> Iterator[etree._Element]:
    """The root, and then each of its children once that is whole. A child is dropped when the next is asked for."""
    # libxml2 bounds entity expansion and nesting, reads no other file, and notices a file that is cut off.
    events = etree.iterparse(
        BytesIO(content), ("start", "end"), remove_comments=True, remove_pis=True, resolve_entities="internal"
    )
    depth = 0
    try:
        for event, element in events:
            depth += 1 if event == "start" else -1
            if depth == 1:
                yield element
                if event == "end":
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.DOTALL)
        limit = next((message for sign, message in _LIMITS.items() if sign in problem), None)
        raise ContentError(limit or f"the XML is cut off or malformed: {problem}.", error.lineno) from error


def line_of(element: etree._Element) -> int:
    return element.sourceline  # type: ignore[return-value]


def text(value: str) -> str:
    return escape(value, {"\r": "&#13;"})


def attribute(name: str, value: str) -> str:
    return f' {name}="' + escape(value, {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}) + '"'


@dataclass(frozen=True)
class XmlDocument:
    """A well-formed file's text, with the spans of the root's children."""

    text: str
    encoding: str
    children: list[tuple[int, int]]
    end: int | None  # where the root's closing tag starts

    @classmethod
    def of(cls, content: bytes) -> "XmlDocument":
        [last] = deque(elements(content), maxlen=1)  # libxml2 tells the encoding once it has read to the end
        encoding = marked_codec(content) or last.getroottree().docinfo.encoding or "utf-8"
        text = content.decode(encoding)
        return cls(text, encoding, *children_in(text, 0, len(text)))

    def edited(self, edits: Iterable[TextEdit]) -> bytes:
        return edited(self.text, edits).encode(self.encoding, "xmlcharrefreplace")


def children_in(text: str, first: int, last: int) -> tuple[list[tuple[int, int]], int | None]:
    """The spans of the children of the element in this span, and where its closing tag starts."""
    children: list[tuple[int, int]] = []
    depth = start = 0
    for match in _MARKUP.finditer(text, first, last):
        if tag := match["tag"]:
            if depth == 1 and tag[1] == "/":
                return children, match.start()
            start = match.start() if depth == 1 else start
            was_inside, depth = depth > 0, depth + (-1 if tag[1] == "/" else tag[-2] != "/")
            if was_inside and depth == 1:
                children.append((start, match.end()))
    return children, None
