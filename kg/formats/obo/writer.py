"""A whole ontology as OBO. What no stanza can hold goes into the owl-axioms header, as with the OWL API."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kg.formats.obo import mapping, syntax
from kg.formats.obo.clauses import ClauseWriter, by_subject, names, stanza_kind
from kg.formats.obo.header import definition_lines, header_lines, header_order
from kg.formats.obo.mapping import OboIdentifiers
from kg.formats.obo.syntax import escape
from kg.formats.owl.functional import FunctionalSerialiser
from kg.formats.owl.writer import ConstructWriter
from kg.formats.parsed import Written
from kg.formats.spelling import Spelling
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, instances
from kg.model.declarations import ENTITY_TYPES, missing_declarations
from kg.model.outline import default_namespace, ontology_iri


def write(
    axioms: Sequence[Axiom], context: Sequence[Axiom], prefixes: Mapping[str, str], spelling: Spelling
) -> Written:
    ontology, subjects = ontology_iri(axioms) or "", by_subject(axioms)
    header = [
        f"idspace: {prefix} {namespace}"
        for prefix, namespace in prefixes.items()
        if prefix not in ("", "xml") and not namespace.startswith((v.OBO, *v.BUILT_IN))
    ]
    if ontology:
        short = re.fullmatch(rf"{re.escape(v.OBO)}([^:]+)\.owl", ontology)
        header.append(f"ontology: {short[1] if short else ontology}")
    ids = OboIdentifiers(syntax.parse(header)[0])
    for iri, about in subjects.items():
        texts = {a.predicate: a.value.value for a in about if isinstance(a.value, Text)}
        if v.SHORTHAND in texts and any(a.predicate == v.XREF and a.value == Text(ids.identifier(iri)) for a in about):
            ids.add_shorthand(texts[v.SHORTHAND], iri)
    writer = ClauseWriter(ids, names(context) | names(axioms), default_namespace(axioms))
    header += [line for axiom in subjects.pop(ontology, ()) for line in header_lines(axiom, writer)]
    header += definition_lines(subjects, ids, writer)

    stanzas = []
    alternatives = {a.value.value for a in axioms if a.predicate == v.ALTERNATIVE_ID and isinstance(a.value, Text)}
    uses_ids = any(axiom.predicate == v.OBO_ID for axiom in axioms)
    for iri, about in subjects.items():
        identifier, kind = ids.identifier(iri), stanza_kind(about)
        if identifier in alternatives and len(about) == 4 and Axiom(iri, *mapping.MERGED) in about:
            continue
        if kind and not (uses_ids and len(about) == 1):  # a bare declaration is then only a reference
            stanzas.append((kind, identifier, writer.stanza(kind, iri, about)))
        else:
            writer.inexpressible += about
    header += _embedded(writer.inexpressible, axioms, context, spelling)
    if not any(line.startswith("format-version:") for line in header):
        header.append("format-version: 1.2")
    lines = sorted(header, key=header_order) + [line for *_, stanza in sorted(stanzas) for line in stanza]
    return Written("".join(line + "\n" for line in lines).encode())


def _embedded(
    inexpressible: list[Axiom], axioms: Sequence[Axiom], context: Sequence[Axiom], spelling: Spelling
) -> Iterator[str]:
    left = {*inexpressible, *(axiom for axiom in axioms if not isinstance(axiom.subject, str))}
    written = [axiom for axiom in axioms if axiom not in left]
    implied = set(missing_declarations(written, instances(written, *ENTITY_TYPES), obo=True))
    # A reader makes up the declaration and the label together, or neither.
    described = {axiom.subject for axiom in left - implied}
    forms, _ = ConstructWriter([*axioms, *context], spelling).forms(
        a for a in axioms if a in left and a.subject in described
    )
    if forms:
        yield "owl-axioms: " + escape("\n".join(["Ontology(", *map(FunctionalSerialiser({}), forms), ")"]))
