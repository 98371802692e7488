"""OBO's lexical level: stanzas, clauses, quoting and escapes."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

QUOTED = r'"((?:[^"\\]|\\.)*)"'
_CLAUSE = re.compile(r"([A-Za-z][\w.-]*)\s*:\s*(.*)")
_HEADING = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_QUALIFIER = re.compile(rf'([^\s=,{{}}"]+)\s*=\s*(?:{QUOTED}|([^\s,{{}}"]+))')
_QUALIFIERS = re.compile(rf"\s\{{\s*(?:{_QUALIFIER.pattern}\s*(?:,\s*)?)+\}}$")
# Text up to a comment. A "!" opens one only after a space, and outside quotes.
_BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|\\.|(?<=\S)!|[^!])*+")
_XREF = re.compile(rf"(?:{QUOTED}|\{{[^{{}}]*\}}|\\.|[^,])+")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


class Clause(NamedTuple):
    tag: str
    value: str  # still escaped, without its qualifiers and comment
    qualifiers: tuple[tuple[str, str], ...]
    line: int  # counted from 1


@dataclass
class Stanza:
    kind: str  # Term, Typedef, Instance; empty for the header
    line: int
    clauses: list[Clause] = field(default_factory=list)

    def values(self, tag: str) -> list[str]:
        return [clause.value for clause in self.clauses if clause.tag == tag]

    def first(self, tag: str) -> str:
        return next((unescape(clause.value) for clause in self.clauses if clause.tag == tag), "")


def parse(text: str) -> tuple[list[Stanza], list[int]]:
    """The header and the stanzas, and the numbers of the lines that are neither heading nor clause."""
    stanzas, unreadable = [Stanza("", 0)], []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if not line or line[0] == "!":
            continue
        if clause := _CLAUSE.fullmatch(line):
            stanzas[-1].clauses.append(Clause(clause[1], *_split_value(clause[2]), number))
        elif heading := _HEADING.fullmatch(line):
            stanzas.append(Stanza(heading[1].capitalize(), number))
        else:
            unreadable.append(number)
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
    items = (re.split(r'\s["{]', match[0].strip())[0].strip() for match in _XREF.finditer(listing))
    return [unescape(item) for item in items if item]


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text


def escape(text: str, special: str = '!{"') -> str:
    for character in "\\" + special:
        text = text.replace(character, "\\" + character)
    return text.replace("\r", "").replace("\n", "\\n")


def quote(text: str) -> str:
    return '"' + escape(text, '"') + '"'
