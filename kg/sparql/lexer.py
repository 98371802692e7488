"""Enough of SPARQL's grammar to find clauses. Oxigraph parses, and shows no syntax tree."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode, QuerySolutions, Store

from kg.sparql.messages import WorkerContext

_TOKEN = re.compile(
    "|".join(
        [
            r"#[^\r\n]*+",
            r"""<[^<>"{}|^`\x00-\x20]*+>""",
            *(rf"{q * 3}(?:[^{q}\\]|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?:[^{q}\\\r\n]|\\.)*+{q}" for q in "\"'"),
            r"[?$@][\w-]++",
            r"(?:\w[\w.-]*+)?:(?:\.*+(?:[\w:%-]|\\.))*+|\w[\w.-]*+",
            r"[{}()\[\];]",
        ]
    ),
    re.DOTALL,
)
_ABSOLUTE = re.compile(r"<(?:urn:|\w+:/)", re.IGNORECASE)
_DECLARATION = re.compile(r"(?:BASE|PREFIX [\w.-]*:) <[^\s<>]*>", re.IGNORECASE)
OPENING, CLOSING = frozenset("{(["), frozenset("})]")
_PLACE = re.compile(r"error at (\d+):(\d+): (?:expected (?:one of )?)?(.*)", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z]\w*(?: [\w*]+){3,}")  # among the keywords and ranges of characters


class SparqlToken(NamedTuple):
    """A keyword, name, string or bracket, with its place."""

    text: str
    start: int
    end: int
    depth: int  # of brackets around it

    @property
    def word(self) -> str:
        return self.text.upper()

    @property
    def is_iri(self) -> bool:
        return self.text[0] == "<" or (":" in self.text and self.text[0] not in "\"'")


def tokens(text: str) -> Iterator[SparqlToken]:
    """Without comments and operators."""
    depth = position = 0
    while match := _TOKEN.search(text, position):
        found, position = match[0], match.end()
        if found[0] == "<" and found.count("(") != found.count(")") and not _ABSOLUTE.match(found):
            position = match.start() + 1  # two comparisons, as in (?n<4)&&?n>0
        elif found[0] != "#":
            depth -= found in CLOSING
            yield SparqlToken(found, *match.span(), depth)
            depth += found in OPENING


def blanked(text: str, first: SparqlToken, last: SparqlToken) -> str:
    """With spaces from one token to the other, so that an error's position holds."""
    return text[: first.start] + re.sub(r"\S", " ", text[first.start : last.end]) + text[last.end :]


def declarations(found: Sequence[SparqlToken]) -> Iterator[Sequence[SparqlToken]]:
    """Of prefixes and bases."""
    for at, token in enumerate(found):
        parts = found[at : at + {"BASE": 2, "PREFIX": 3}.get(token.word, 0)]
        if not token.depth and _DECLARATION.fullmatch(" ".join(part.text for part in parts)):
            yield parts


def prologue(found: Sequence[SparqlToken]) -> str:
    return " ".join(token.text for declaration in declarations(found) for token in declaration)


def resolve(token: SparqlToken, declared: str, context: WorkerContext) -> str | None:
    """The IRI that the token stands for, if any."""
    if not token.is_iri:
        return None
    query = f"{declared} SELECT ({token.text} AS ?iri) {{}}"
    try:
        # Nothing in it is a clause of the user's, so it calls no server.
        solutions = Store().query(query, base_iri=context.base, prefixes=context.prefixes)
    except SyntaxError:
        return None
    assert isinstance(solutions, QuerySolutions)
    return iri.value if isinstance(iri := next(solutions)[0], NamedNode) else None


def syntax_error_message(message: str, text: str, context: WorkerContext) -> str:
    found = list(tokens(text))
    declared = {*context.prefixes, "_", *(parts[1].text[:-1] for parts in declarations(found))}
    used = (token.text.partition(":")[0] for token in found if token.is_iri and token.text[0] != "<")
    if (unknown := next((prefix for prefix in used if prefix not in declared), None)) is not None:
        return f"the prefix “{unknown[:100]}:” is not declared."
    if not (parts := _PLACE.fullmatch(message)):
        return message[:300]
    line, column = "".join(text.split("\n")[int(parts[1]) - 1 :][:1]), int(parts[2])
    near = line[max(column - 41, 0) : column].strip()
    place = f"it goes wrong by line {parts[1]}, column {column}" + f", in “{near}”" * bool(near)
    return ". ".join([place, *_SENTENCE.findall(parts[3])]) + "."
