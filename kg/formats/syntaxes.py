"""The syntaxes of an ontology file, and how to tell them apart."""

import re
from enum import StrEnum

from pyoxigraph import RdfFormat

from kg.encodings import ZIP_MAGIC
from kg.errors import ContentError
from kg.formats import xml
from kg.formats.owl import owlxml


class Syntax(StrEnum):
    """A file format that ontologies are read from and written in."""

    OBO = "obo"
    TURTLE = "turtle"
    RDF_XML = "rdfxml"
    N_TRIPLES = "ntriples"
    N_QUADS = "nquads"
    TRIG = "trig"
    JSON_LD = "jsonld"
    FUNCTIONAL = "functional"
    OWL_XML = "owlxml"
    MANCHESTER = "manchester"
    OBO_GRAPHS = "obographs"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"


TURTLE_FAMILY = {
    Syntax.TURTLE: RdfFormat.TURTLE,
    Syntax.TRIG: RdfFormat.TRIG,
    Syntax.N_TRIPLES: RdfFormat.N_TRIPLES,
    Syntax.N_QUADS: RdfFormat.N_QUADS,
}
RDF_SYNTAXES = (*TURTLE_FAMILY, Syntax.RDF_XML, Syntax.JSON_LD, Syntax.FUNCTIONAL, Syntax.OWL_XML, Syntax.MANCHESTER)
TABLES = (Syntax.CSV, Syntax.TSV, Syntax.XLSX)
UNTAGGED = (Syntax.OBO, Syntax.OBO_GRAPHS, *TABLES)  # their texts have no language tags
EXTENSIONS = {
    ".obo": Syntax.OBO,
    ".ttl": Syntax.TURTLE,
    **dict.fromkeys((".owl", ".rdf", ".xml"), Syntax.RDF_XML),
    ".nt": Syntax.N_TRIPLES,
    ".nq": Syntax.N_QUADS,
    ".trig": Syntax.TRIG,
    **dict.fromkeys((".jsonld", ".json"), Syntax.JSON_LD),
    ".ofn": Syntax.FUNCTIONAL,
    ".omn": Syntax.MANCHESTER,
    ".owx": Syntax.OWL_XML,
    **{f".{syntax}": syntax for syntax in TABLES},
}
MEDIA_TYPES = {
    **{form.media_type.partition(";")[0]: syntax for syntax, form in TURTLE_FAMILY.items()},
    "application/x-turtle": Syntax.TURTLE,
    "text/plain": Syntax.N_TRIPLES,
    "application/rdf+xml": Syntax.RDF_XML,
    "application/ld+json": Syntax.JSON_LD,
}
_COMMENTS = re.compile(rb"(?:\s++|#[^\r\n]*+)*+")
_START = 1 << 20


def detect(content: bytes, extension: str) -> Syntax:
    """By the content first: Protégé saves every syntax as `.owl`."""
    named = EXTENSIONS.get(extension)
    if content.startswith(ZIP_MAGIC):
        return Syntax.XLSX
    if named in TABLES:
        return named
    start = _COMMENTS.sub(b"", content[:_START].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe"), 1)
    if re.match(rb"<[?!]|<[\w.-]+(:[\w.-]+)?\s+[\w:.-]+\s*=", start):
        return Syntax.OWL_XML if next(xml.elements(content)).tag == owlxml.ROOT else Syntax.RDF_XML
    if re.match(rb"(Prefix|Ontology)\s*\(", start):
        return Syntax.FUNCTIONAL
    if re.match(rb"(Prefix|Ontology|Class|(Object|Data|Annotation)Property|Individual):(\s|<|$)", start):
        return Syntax.MANCHESTER
    if (
        start.startswith(b"{")
        and re.search(rb'"graphs"\s*:\s*\[', start)
        and b'"@graph"' not in start
        and b'"@id"' not in start
    ):
        return Syntax.OBO_GRAPHS
    if re.match(rb'\{\s*["}]|\[\s*(\{|]\s*$)', start):
        return Syntax.JSON_LD
    if re.match(rb"@prefix|@base|PREFIX\s|BASE\s", start, re.IGNORECASE):
        return Syntax.TRIG if named is Syntax.TRIG else Syntax.TURTLE
    if start.startswith((b"<", b"_:")):
        return named if named in TURTLE_FAMILY else Syntax.TURTLE
    if re.search(rb"(^|\r)(format-version:|ontology:|\[Term\]|\[Typedef\])", start, re.MULTILINE):
        return Syntax.OBO
    if named or extension in (".txt", ".tab"):
        return named or Syntax.TSV
    raise ContentError(f"not an ontology in a syntax that is read: {', '.join(Syntax)}.")
