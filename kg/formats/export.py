"""The source file with the accepted changes, in its own syntax or another."""

import gzip
from collections import Counter
from collections.abc import Sequence

from kg.errors import ContentError
from kg.formats.closure import Closure
from kg.formats.obo import patching as obo_patching
from kg.formats.obo import writer as obo_writer
from kg.formats.owl import functional_layout, owlxml
from kg.formats.parsed import Written
from kg.formats.rdf import jsonld, rdfxml, turtle
from kg.formats.rdf.layout import output_prefixes
from kg.formats.source import parse, without_collection
from kg.formats.syntaxes import TABLES, TURTLE_FAMILY, Syntax
from kg.formats.table import writer as table_writer
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Delta, canonical
from kg.model.prefixes import Prefixes
from kg.model.profile import Dialect, Profile

_WITH_GRAPHS = (Syntax.N_QUADS, Syntax.TRIG, Syntax.JSON_LD)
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
        return obo_patching.patch(content, delta, context)
    if syntax in TABLES:
        return table_writer.patch(content, f".{syntax}", delta)
    if syntax in TURTLE_FAMILY:
        return turtle.patch(content, source.parsed, delta, TURTLE_FAMILY[syntax])
    if syntax in (Syntax.RDF_XML, Syntax.JSON_LD):
        return (rdfxml if syntax is Syntax.RDF_XML else jsonld).patch(content, source.parsed, delta)  # type: ignore[no-any-return]
    return (owlxml if syntax is Syntax.OWL_XML else functional_layout).patch(content, source.parsed, delta, context)  # type: ignore[no-any-return]


def _rewrite(closure: Closure, delta: Delta, syntax: Syntax, profile: Profile) -> Written:
    source, context = closure.source, closure.imported_axioms
    parsed = source.parsed
    axioms, graphs = delta.apply([*parsed.axioms, *parsed.implied]), closure.graphs(delta)
    triples = list(dict.fromkeys(triple for graph in graphs.values() for triple in graph))
    if syntax is Syntax.OBO and profile.dialect is Dialect.SKOS:
        raise ContentError("OBO holds classes, not SKOS concepts. Export to .ttl or .rdf.")
    if syntax in TABLES:
        written = table_writer.write(delta.apply(parsed.axioms), profile, f".{syntax}")
    elif syntax in TURTLE_FAMILY:
        written = turtle.write(
            graphs if syntax in _WITH_GRAPHS else {"": triples}, parsed.prefixes, TURTLE_FAMILY[syntax]
        )
    elif syntax is Syntax.JSON_LD:
        written = jsonld.write(graphs, parsed.prefixes)
    elif syntax is Syntax.RDF_XML:
        written = rdfxml.write(triples, parsed.prefixes)
    elif syntax is Syntax.OBO:
        written = obo_writer.write(axioms, context, parsed.prefixes)
    else:
        write = owlxml.write if syntax is Syntax.OWL_XML else functional_layout.write
        written = write(axioms, context, output_prefixes(parsed.prefixes, triples))

    action = "Rewrote the whole file" if syntax is source.syntax else f"Converted from {source.syntax} to {syntax}"
    written.warnings.append(f"{action}: the source's layout and comments are not kept.")
    if not parsed.complete:
        written.warnings.append("The lines or columns that import could not read are left out.")
    if syntax not in _WITH_GRAPHS and any(graphs):
        written.warnings.append(f"The source's graphs are merged and lose their names, as {syntax} has none.")
    if syntax not in _LOSSLESS:
        # Reading the output back lets no loss go unnamed.
        output = parse(written.data, syntax)
        _name_losses(written, axioms, [*output.axioms, *output.implied], delta, syntax)
    return written


def _name_losses(
    written: Written, wanted: Sequence[Axiom], read: Sequence[Axiom], delta: Delta, syntax: Syntax
) -> None:
    kept = set(map(canonical, read))
    lost = [axiom for axiom in wanted if canonical(axiom) not in kept]
    stated = {canonical(axiom._replace(annotations=())) for axiom in read}
    written.unheld = [axiom for axiom in delta.added if canonical(axiom._replace(annotations=())) not in stated]
    short = Prefixes({}).shorten
    kinds = Counter(short(a.value if a.predicate == v.TYPE and isinstance(a.value, str) else a.predicate) for a in lost)
    if listing := ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common()):
        written.warnings.append(f"These statements are left out, or changed to fit {syntax}: {listing}.")
