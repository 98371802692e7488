"""An ontology file as the user gave it."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kg.errors import FileError
from kg.files import extension, read_bytes, unpack
from kg.formats import rdfxml, turtle
from kg.formats.obo import reader as obo_reader
from kg.formats.parsed import Parsed, Syntax

EXTENSIONS = {
    ".obo": Syntax.OBO,
    ".ttl": Syntax.TURTLE,
    ".owl": Syntax.RDF_XML,
    ".rdf": Syntax.RDF_XML,
    ".xml": Syntax.RDF_XML,
}
_READERS = {Syntax.OBO: obo_reader.read, Syntax.TURTLE: turtle.read, Syntax.RDF_XML: rdfxml.read}


@dataclass(frozen=True)
class SourceFile:
    path: Path
    data: bytes  # byte for byte, so perhaps gzipped

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        return cls(path, read_bytes(path))

    @cached_property
    def content(self) -> bytes:
        return unpack(self.data, self.path)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def syntax(self) -> Syntax:
        """By the content first: Protégé saves every syntax as `.owl`."""
        start = self.content[:65536].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if re.match(rb"<[?!]|<[\w.-]+(:[\w.-]+)?\s", start):
            return Syntax.RDF_XML
        if re.match(rb"(#.*\s+)*+(Prefix|Ontology)(\s*\(|:\s)", start):
            raise FileError(self.path, "functional and Manchester syntax are not read. Save it as RDF/XML or Turtle.")
        if re.match(rb"(#.*\s+)*+(@prefix|@base|PREFIX|BASE|<|_:)", start, re.IGNORECASE):
            return Syntax.TURTLE
        if re.search(rb"^(format-version:|\[Term\])", start, re.MULTILINE):
            return Syntax.OBO
        if extension(self.path) not in EXTENSIONS:
            raise FileError(self.path, "not an ontology in OBO, Turtle or RDF/XML.")
        return EXTENSIONS[extension(self.path)]

    @cached_property
    def parsed(self) -> Parsed:
        parsed = _READERS[self.syntax](self.content, self.path)
        if not parsed.triples:
            raise FileError(self.path, "the file holds no statements.")
        return parsed
