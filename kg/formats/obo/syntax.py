"""OBO's lexical level: stanzas, clauses, quoting and escapes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.encodings import BOM
from kg.errors import ContentError
from kg.formats.text import NOT_UTF_8

QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
_CLAUSE = re.compile(r"([A-Za-z][\w.-]*+)\s*+:\s*+(.*)", re.ASCII | re.DOTALL)
_HEADING = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_QUALIFIER = re.compile(rf'([^\s=,{{}}"]++)\s*+=\s*+(?:{QUOTED}|([^\s,{{}}"]++))')
_QUALIFIERS = re.compile(rf"(?<=[\s\]])\{{\s*+(?:{_QUALIFIER.pattern}\s*+(?:,\s*+)?)++\}}$")
# Text up to a comment. A "!" opens one only after a space, and outside quotes.
_BEFORE_COMMENT = re.compile(rf'(?:[^!"\\]++|{QUOTED}|\\.|(?<=\S)!|[^!])*+')
_XREF = re.compile(rf'(?:[^,"{{\\]++|{QUOTED}|\{{[^{{}}]*+\}}|\\.|[^,])++')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_UNDECODED = re.compile("[\udc80-\udcff]")


class Clause(NamedTuple):
    """One `tag: value` line of an OBO file."""

    tag: str
    value: str  # still escaped, without its qualifiers and comment
    qualifiers: tuple[tuple[str, str], ...]
    line: int  # counted from 1


@dataclass
class Stanza:
    """The header of an OBO file, or the clauses under one heading."""

    kind: str  # Term, Typedef, Instance; empty for the header
    line: int
    id: str = ""
    clauses: list[Clause] = field(default_factory=list)

    def values(self, tag: str) -> list[str]:
        return [clause.value for clause in self.clauses if clause.tag == tag]

    def first(self, tag: str) -> str:
        return next((unescape(clause.value) for clause in self.clauses if clause.tag == tag), "")


def lines_of(content: bytes) -> list[str]:
    """With their ends. Bytes that are not UTF-8 are kept as they are, so that only their line is unreadable."""
    if b"\0" in content[:100]:
        raise ContentError(NOT_UTF_8, 1)
    return [line.decode(errors="surrogateescape") for line in content.splitlines(keepends=True)]


def parse(lines: list[str]) -> tuple[list[Stanza], dict[int, str]]:
    """The header and the stanzas, and why each line that is neither a heading nor a clause cannot be read."""
    stanza = Stanza("", 0)
    stanzas, unreadable = [stanza], {}
    for number, line in enumerate(lines, 1):
        line = line.strip().lstrip(BOM)
        if not line or line[0] == "!":
            continue
        if not line.isascii() and _UNDECODED.search(line):
            unreadable[number] = "it is not UTF-8 text"
        elif clause := _CLAUSE.match(line):
            tag, (value, qualifiers) = clause[1], _split_value(clause[2])
            if tag == "id":
                if stanza.id or not stanza.kind:  # its heading is missing or damaged
                    stanzas.append(stanza := Stanza(stanza.kind or "Term", number))
                stanza.id = unescape(value)
            stanza.clauses.append(Clause(tag, value, qualifiers, number))
        elif heading := _HEADING.fullmatch(line):
            stanzas.append(stanza := Stanza(heading[1].capitalize(), number))
        else:
            unreadable[number] = "it is neither a heading nor “tag: value”"
    return stanzas, unreadable


def _split_value(value: str) -> tuple[str, tuple[tuple[str, str], ...]]:
    if "!" in value and (match := _BEFORE_COMMENT.match(value)):
        value = match[0].rstrip()
    if value.endswith("}") and (match := _QUALIFIERS.search(value)):
        pairs = tuple((key, unescape(quoted or bare)) for key, quoted, bare in _QUALIFIER.findall(match[0]))
        return value[: match.start()].rstrip(), pairs
    return value, ()


def xref_ids(listing: str) -> list[str]:
    """The identifiers in `a:1, b:2 "description"`."""
    if '"' in listing or "{" in listing or "\\" in listing:
        items = [unescape(re.split(r'\s["{]', match[0].strip())[0].strip()) for match in _XREF.finditer(listing)]
    else:
        items = [item.strip() for item in listing.split(",")]
    return list(dict.fromkeys(filter(None, items)))


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text


def escape(text: str, special: str = "!{}") -> str:
    for character in "\\" + special:
        text = text.replace(character, "\\" + character)
    return text.replace("\r", "").replace("\n", "\\n")


def escape_xref(xref: str) -> str:
    """For a list of xrefs."""
    prefix, colon, local = xref.partition(":")
    return escape(prefix, ',]"{') + colon + escape(local, ',]"{:')


def quote(text: str) -> str:
    return '"' + escape(text, '"') + '"'
