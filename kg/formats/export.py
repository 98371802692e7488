"""The source file with the accepted changes, in its own syntax or another."""

import gzip
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyoxigraph
from pyoxigraph import BlankNode, Quad, RdfFormat

from kg.errors import FileError
from kg.files import extension
from kg.formats import rdfxml, turtle
from kg.formats.obo import reader as obo_reader
from kg.formats.obo import writer as obo_writer
from kg.formats.parsed import Syntax
from kg.formats.source import EXTENSIONS, SourceFile
from kg.formats.triples import to_triples
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination
from kg.model.prefixes import Prefixes

_PATCHERS = {Syntax.OBO: obo_writer.patch, Syntax.TURTLE: turtle.patch, Syntax.RDF_XML: rdfxml.patch}
_RDF_FORMATS = {Syntax.TURTLE: RdfFormat.TURTLE, Syntax.RDF_XML: RdfFormat.RDF_XML}


@dataclass
class Export:
    data: bytes
    syntax: Syntax
    warnings: list[str] = field(default_factory=list)


def render(source: SourceFile, additions: Sequence[Axiom], target: Path, syntax: Syntax | None = None) -> Export:
    syntax = syntax or _syntax_for(target, source)
    if syntax is not source.syntax:
        export = _convert(source, additions, target, syntax)
    else:
        export = Export(_PATCHERS[syntax](source.content, additions) if additions else source.content, syntax)
    if target.suffix.lower() == ".gz":
        untouched = export.data == source.content != source.data
        export.data = source.data if untouched else gzip.compress(export.data, mtime=0)
    return export


def _syntax_for(target: Path, source: SourceFile) -> Syntax:
    if extension(target) == extension(source.path):
        return source.syntax
    if extension(target) not in EXTENSIONS:
        raise FileError(target, f"the extension names no syntax. Use {', '.join(EXTENSIONS)}, or give --format.")
    return EXTENSIONS[extension(target)]


def _convert(source: SourceFile, additions: Sequence[Axiom], target: Path, syntax: Syntax) -> Export:
    parsed = source.parsed
    warnings = [f"Converted from {source.syntax} to {syntax}: the source's layout and comments are not kept."]
    if parsed.warnings or parsed.gaps:
        warnings.append("Lines that import did not load are left out.")
    if syntax is Syntax.OBO:
        axioms = [*parsed.axioms, *additions]
        data = obo_writer.write(axioms, parsed.prefixes)
        if b"\n[Term]\n" not in data or any(axiom.value == v.SKOS_CONCEPT for axiom in axioms):
            raise FileError(target, "OBO holds classes, not SKOS concepts. Export to .ttl or .rdf.")
        return Export(data, syntax, warnings + _losses(axioms, obo_reader.read(data, target).axioms))
    triples = _in_stable_order([*parsed.triples, *to_triples(additions, "additions")])
    prefixes = v.STANDARD_PREFIXES | ({"obo": v.OBO} if source.syntax is Syntax.OBO else {}) | parsed.prefixes
    return Export(
        pyoxigraph.serialize(triples, format=_RDF_FORMATS[syntax], prefixes=prefixes) or b"", syntax, warnings
    )


def _in_stable_order(triples: Sequence[Quad]) -> list[Quad]:
    """Grouped by subject, with the parser's random blank-node names replaced by numbers."""
    names: dict[object, BlankNode] = {}
    groups: dict[object, list[Quad]] = {}
    for triple in dict.fromkeys(triples):
        subject, value = (
            names.setdefault(node, BlankNode(f"b{len(names)}")) if isinstance(node, BlankNode) else node
            for node in (triple.subject, triple.object)
        )
        groups.setdefault(subject, []).append(Quad(subject, triple.predicate, value))  # type: ignore[arg-type]
    return [triple for group in groups.values() for triple in group]


def _losses(wanted: Sequence[Axiom], written: Sequence[Axiom]) -> list[str]:
    """Found by reading the output back, so that no loss goes unnamed."""

    def unordered(axiom: Axiom) -> object:
        value = axiom.value
        members = (value.operator, frozenset(value.members)) if isinstance(value, Combination) else value
        return axiom.subject, axiom.predicate, members, frozenset(axiom.annotations)

    kept = set(map(unordered, written))
    lost = Counter(axiom.predicate for axiom in wanted if unordered(axiom) not in kept)
    listing = ", ".join(f"{count} {Prefixes({}).shorten(predicate)}" for predicate, count in lost.most_common())
    return [f"These statements are left out of the OBO file, or changed to fit it: {listing}."] if lost else []
