"""What every reader returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from pyoxigraph import Quad

from kg.errors import FileError
from kg.model.axioms import Axiom

# Relative IRIs resolve against this, so that they do not depend on where the file lies.
BASE = "file:///ontology/"


class Syntax(StrEnum):
    OBO = "obo"
    TURTLE = "turtle"
    RDF_XML = "rdfxml"


@dataclass
class Parsed:
    triples: list[Quad]
    axioms: list[Axiom]
    prefixes: dict[str, str]
    warnings: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # sentences on axioms that the file holds, and that are not loaded


def decode(content: bytes, name: object) -> str:
    """OBO and Turtle are UTF-8 by definition."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise FileError(name, "this is not UTF-8 text. Save the file as UTF-8.", line) from error


def line_ending(text: str) -> str:
    return "\r\n" if "\r\n" in text[:10_000] else "\n"
