"""The source file with the accepted changes, in its own syntax or another."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.errors import ContentError
from kg.formats.closure import Closure
from kg.formats.manchester import layout as manchester_layout
from kg.formats.obo import patching as obo_patching
from kg.formats.obo import writer as obo_writer
from kg.formats.obographs import writer as obographs_writer
from kg.formats.owl import functional_layout, owlxml
from kg.formats.parsed import Written
from kg.formats.rdf import jsonld, rdfxml, turtle
from kg.formats.rdf.blank_nodes import BlankNodeLabels
from kg.formats.rdf.layout import output_prefixes
from kg.formats.source import parse
from kg.formats.syntaxes import TABLES, TURTLE_FAMILY, Syntax
from kg.formats.table import writer as table_writer
from kg.memory import without_collection
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, Text, canonical, instances
from kg.model.concept import Facts
from kg.model.detection.profile import detect_profile
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile
from kg.model.reading import read_facts

_WITH_GRAPHS = (Syntax.N_QUADS, Syntax.TRIG, Syntax.JSON_LD)
_TYPED = re.compile(rb"""(?:\^\^|datatype(?:IRI)?=")\S{0,40}?(?:xsd[:;]|XMLSchema#)string\b""")
_OWL_PATCHERS = {
    Syntax.OWL_XML: owlxml.patch,
    Syntax.FUNCTIONAL: functional_layout.patch,
    Syntax.MANCHESTER: manchester_layout.patch,
}
_OWL_WRITERS = {
    Syntax.OWL_XML: owlxml.write,
    Syntax.FUNCTIONAL: functional_layout.write,
    Syntax.MANCHESTER: manchester_layout.write,
}
_LOSSLESS = (*TURTLE_FAMILY, Syntax.JSON_LD)


def render(closure: Closure, delta: Delta, syntax: Syntax, profile: Profile, *, packed: bool) -> Written:
    source = closure.source
    if syntax is source.syntax and not delta:
        if packed == (source.data != source.content):
            return Written(source.data)
        written = Written(source.content)
    else:
        with without_collection():
            patched = _patch(closure, delta) if syntax is source.syntax else None
            written = patched or _rewrite(closure, delta, syntax, profile)
    written.data = gzip.compress(written.data, mtime=0) if packed else written.data
    return written


def _patch(closure: Closure, delta: Delta) -> Written | None:
    """None where the file cannot be changed in place."""
    source, context = closure.source, closure.imported_axioms
    content, syntax = source.content, source.syntax
    if syntax is Syntax.OBO:
        return obo_patching.patch(source, delta, context)
    if syntax is Syntax.OBO_GRAPHS:
        return None
    if syntax in TABLES:
        return table_writer.patch(content, f".{syntax}", source.encoding, delta)
    parsed, spelling = source.parsed, source.spelling(in_place=True, strings=bool(delta.removed))
    if 2 * len(_TYPED.findall(content)) > sum(
        1 for _ in _strings(parsed.axioms)
    ):  # as older releases of the OWL API did
        spelling = replace(spelling, typed={*spelling.typed, *_strings(delta.added)})
    if syntax in TURTLE_FAMILY:
        return turtle.patch(content, parsed, delta, spelling, TURTLE_FAMILY[syntax])
    if syntax is Syntax.RDF_XML:
        return rdfxml.patch(content, parsed, delta, spelling)
    if syntax is Syntax.JSON_LD:
        return jsonld.patch(content, parsed, delta, spelling)
    return _OWL_PATCHERS[syntax](content, parsed, delta, context, spelling)


def _strings(axioms: Sequence[Axiom]) -> Iterator[str]:
    values = (value for axiom in axioms for _, value in (axiom[1:3], *axiom.annotations))
    return (value.value for value in values if isinstance(value, Text) and not value.language and not value.datatype)


def _rewrite(closure: Closure, delta: Delta, syntax: Syntax, profile: Profile) -> Written:
    source, context = closure.source, closure.imported_axioms
    parsed, spelling = source.parsed, source.spelling(in_place=False, strings=True)
    axioms, graphs = delta.apply(parsed.with_implied()), closure.graphs(delta)
    triples = list(dict.fromkeys(triple for graph in graphs.values() for triple in graph))
    spelling = replace(spelling, blank_node=BlankNodeLabels(triples))
    if syntax is Syntax.OBO and profile.dialect is Dialect.SKOS:
        raise ContentError("OBO holds classes, not SKOS concepts. Export to .ttl or .rdf.")
    if syntax in TABLES:
        written = table_writer.write(delta.apply(parsed.axioms), profile, f".{syntax}")
    elif syntax in TURTLE_FAMILY:
        written = turtle.write(
            graphs if syntax in _WITH_GRAPHS else {"": triples}, parsed.prefixes, spelling, TURTLE_FAMILY[syntax]
        )
    elif syntax is Syntax.JSON_LD:
        written = jsonld.write(graphs, parsed.prefixes, spelling)
    elif syntax is Syntax.RDF_XML:
        written = rdfxml.write(triples, parsed.prefixes, spelling)
    elif syntax is Syntax.OBO:
        written = obo_writer.write(axioms, context, parsed.prefixes, spelling)
    elif syntax is Syntax.OBO_GRAPHS:
        written = obographs_writer.write(axioms, context, profile, source)
    else:
        written = _OWL_WRITERS[syntax](axioms, context, output_prefixes(parsed.prefixes, triples), spelling)

    action = "Rewrote the whole file" if syntax is source.syntax else f"Converted from {source.syntax} to {syntax}"
    written.warnings.append(f"{action}: the source's layout and comments are not kept.")
    if not parsed.complete:
        written.warnings.append("The lines or columns that import could not read are left out.")
    if syntax not in _WITH_GRAPHS and any(graphs):
        written.warnings.append(f"The source's graphs are merged and lose their names, as {syntax} has none.")
    if syntax not in _LOSSLESS:
        # Reading the output back lets no loss go unnamed.
        read = parse(written.data, syntax).with_implied()
        if losses := _losses(axioms, read):
            written.warnings.append(f"These statements are left out, or changed to fit {syntax}: {losses}.")
        kind = "table" if syntax in TABLES else "obo" if syntax is Syntax.OBO_GRAPHS else None
        written.inexpressible = _inexpressible(
            delta, profile, read, detect_profile(read, [], kind) if kind else profile
        )
    return written


def _losses(wanted: Sequence[Axiom], read: Sequence[Axiom]) -> str:
    kept, short = set(map(canonical, read)), Prefixes({}).shorten
    stated = {axiom.statement for axiom in read}
    kinds = Counter(
        "annotations on " * (a.statement in stated)
        + short(a.value if a.predicate == v.TYPE and isinstance(a.value, str) else a.predicate)
        for a in wanted
        if canonical(a) not in kept
    )
    return ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())


def _inexpressible(delta: Delta, profile: Profile, read: Sequence[Axiom], read_as: Profile) -> list[Axiom]:
    """The added names, edges and mappings that the output does not state in any way."""

    def claims(facts: Facts) -> set[object]:
        return {*facts.edges, *facts.links, *((name.concept, name.text) for name in facts.names)}

    held = claims(read_facts(read, read_as, {str(axiom.subject) for axiom in delta.added})) if delta.added else set()
    properties = instances(delta.added, v.ANNOTATION_PROPERTY)  # OBO gives one a label when it is first used
    added = (axiom for axiom in delta.added if axiom.subject not in properties)
    return [a for a in added if not claims(read_facts([a], profile, {str(a.subject)})) <= held]
