"""An ontology file as the user gave it."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from kg.encodings import checked_encoding
from kg.errors import ContentError, naming
from kg.files import extension, read_bytes, unpack
from kg.formats.limits import MAX_TERM_CHARACTERS, TOO_LONG
from kg.formats.manchester import document as manchester
from kg.formats.obo import reader as obo
from kg.formats.obographs import reader as obographs
from kg.formats.owl import functional, owlxml
from kg.formats.parsed import BASE, Parsed
from kg.formats.rdf import jsonld, rdfxml, turtle
from kg.formats.rdf.graph import Graph
from kg.formats.spelling import UNIFORM, Spelling
from kg.formats.syntaxes import TABLES, TURTLE_FAMILY, UNTAGGED, Syntax, detect
from kg.formats.table.reader import TermTable
from kg.memory import without_collection
from kg.model.axioms import Text
from kg.model.data import Triple
from kg.model.vocabulary import XSD

_READERS = {
    Syntax.OBO: obo.read,
    Syntax.RDF_XML: rdfxml.read,
    Syntax.JSON_LD: jsonld.read,
    Syntax.FUNCTIONAL: functional.read,
    Syntax.OWL_XML: owlxml.read,
    Syntax.MANCHESTER: manchester.read,
    Syntax.OBO_GRAPHS: obographs.read,
}
_CAPITALISED_TAG = re.compile(
    rb"""(?:["']@|lang=["']|"@language":\s*")(?=[a-z-]*[A-Z])([A-Za-z]{2,3}(?:-[A-Za-z0-9]+)*)"""
)
_MERGE_CONFLICT = re.compile(rb"(?:\A|\n)<{7} ")


def parse(content: bytes, syntax: Syntax, encoding: str | None = None, *, axioms: bool = True) -> Parsed:
    """Without `axioms`, an RDF file gives only its triples."""
    with without_collection():
        if syntax in TABLES:
            return TermTable(content, f".{syntax}", encoding).parsed()
        parsed = turtle.read(content, TURTLE_FAMILY[syntax]) if syntax in TURTLE_FAMILY else _READERS[syntax](content)
        if axioms and parsed.graphs is not None:
            parsed.axioms = Graph(parsed.triples).axioms()
        return parsed


def require_short_terms(triples: Sequence[Triple]) -> None:
    texts = [value for _, _, value in triples if isinstance(value, Text)]
    if max(map(len, chain.from_iterable([*triples, *texts])), default=0) > MAX_TERM_CHARACTERS:
        raise ContentError(TOO_LONG)


@dataclass(frozen=True)
class SourceFile:
    """An ontology file's bytes, parsed when that is first needed."""

    path: Path
    data: bytes  # byte for byte, so perhaps gzipped
    encoding: str | None = None  # of a table, if it is not to be detected

    @classmethod
    def read(cls, path: Path, encoding: str | None = None) -> "SourceFile":
        return cls(path, read_bytes(path), checked_encoding(encoding))

    @cached_property
    def content(self) -> bytes:
        return unpack(self.data, self.path)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def syntax(self) -> Syntax:
        with naming(self.path):
            return detect(self.content, extension(self.path))

    @cached_property
    def parsed(self) -> Parsed:
        with naming(self.path):
            if b"\n>>>>>>> " in self.content and (marker := _MERGE_CONFLICT.search(self.content)):
                line = self.content.count(b"\n", 0, marker.end()) + 1
                raise ContentError("it holds a merge conflict. Resolve that first.", line)
            parsed = parse(self.content, self.syntax, self.encoding)
            if not parsed.axioms:
                raise ContentError("the file holds no statements.")
            return parsed

    def spelling(self, *, in_place: bool, strings: bool) -> Spelling:
        """Finding the strings that are marked as xsd:string costs a second reading."""
        if self.syntax in UNTAGGED:
            return UNIFORM
        tags = (tag.decode() for tag in set(_CAPITALISED_TAG.findall(self.content)))
        spelling = Spelling(tags={tag.lower(): tag for tag in sorted(tags)})
        # Parsers drop that datatype, but would keep one of another name.
        if strings and (renamed := re.sub(rb"(?<=[:#;]string)\b", b"Marked", self.content)) != self.content:
            with suppress(ContentError):
                texts = (term for triple in parse(renamed, self.syntax).triples for term in triple)
                marked = {t.value for t in texts if isinstance(t, Text) and t.datatype == XSD + "stringMarked"}
                spelling = replace(spelling, typed=marked)
        return replace(spelling, iris=self.parsed.spellings, base=BASE) if in_place else spelling

    def check(self) -> None:
        """Raises now whatever would keep the file out of the store."""
        with naming(self.path):
            if self.parsed.ambiguity:
                raise ContentError(self.parsed.ambiguity)
            require_short_terms(self.parsed.triples)
