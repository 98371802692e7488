"""A whole ontology as OBO. What no stanza can hold goes into the owl-axioms header, as with the OWL API."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kg.formats.obo import mapping, syntax
from kg.formats.obo.clauses import Clauses, by_subject, names, stanza_kind
from kg.formats.obo.mapping import Identifiers
from kg.formats.obo.syntax import escape, quote
from kg.formats.owl.functional import Speller
from kg.formats.owl.writing import Writer
from kg.formats.parsed import BASE, Written
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text, instances
from kg.model.declarations import ENTITY_TYPES, missing_declarations
from kg.model.outline import default_namespace, ontology_iri

_HEADER_ORDER = (
    "format-version data-version date saved-by auto-generated-by subsetdef synonymtypedef default-namespace "
    "namespace-id-rule idspace treat-xrefs-as-equivalent treat-xrefs-as-genus-differentia treat-xrefs-as-relationship "
    "treat-xrefs-as-is_a remark import ontology property_value owl-axioms"
).split()
_HEADER_TAGS = {iri: tag for tag, iri in mapping.HEADER_TAGS.items()}


def write(axioms: Sequence[Axiom], context: Sequence[Axiom], prefixes: Mapping[str, str]) -> Written:
    ontology, subjects = ontology_iri(axioms) or "", by_subject(axioms)
    header = [
        f"idspace: {prefix} {namespace}"
        for prefix, namespace in prefixes.items()
        if prefix not in ("", "xml") and not namespace.startswith((v.OBO, *v.BUILT_IN))
    ]
    if ontology:
        short = re.fullmatch(rf"{re.escape(v.OBO)}([^:]+)\.owl", ontology)
        header.append(f"ontology: {short[1] if short else ontology}")
    ids = Identifiers(syntax.parse(header)[0])
    for iri, about in subjects.items():
        texts = {a.predicate: a.value.value for a in about if isinstance(a.value, Text)}
        if v.SHORTHAND in texts and any(a.predicate == v.XREF and a.value == Text(ids.identifier(iri)) for a in about):
            ids.add_shorthand(texts[v.SHORTHAND], iri)
    writer = Clauses(ids, names(context) | names(axioms), default_namespace(axioms))
    header += [line for axiom in subjects.pop(ontology, ()) for line in _header_lines(axiom, writer)]
    header += _definitions(subjects, ids, writer)

    stanzas = []
    alternatives = {
        a.value[0] for a in axioms if a.predicate == mapping.TEXT_TAGS["alt_id"] and isinstance(a.value, Text)
    }
    uses_ids = any(axiom.predicate == v.OBO_ID for axiom in axioms)
    for iri, about in subjects.items():
        identifier, kind = ids.identifier(iri), stanza_kind(about)
        if identifier in alternatives and len(about) == 4 and Axiom(iri, *mapping.MERGED) in about:
            continue
        if kind and not (uses_ids and len(about) == 1):  # a bare declaration is then only a reference
            stanzas.append((kind, identifier, writer.stanza(kind, iri, about)))
        else:
            writer.unheld += about
    header += _embedded(writer.unheld, axioms, context)
    if not any(line.startswith("format-version:") for line in header):
        header.append("format-version: 1.2")
    lines = sorted(header, key=_header_order) + [line for *_, stanza in sorted(stanzas) for line in stanza]
    return Written("".join(line + "\n" for line in lines).encode())


def _header_order(line: str) -> tuple[int, str]:
    tag = line.partition(":")[0]
    return _HEADER_ORDER.index(tag if tag in _HEADER_ORDER else "ontology"), line.lower()


def _header_lines(axiom: Axiom, writer: Clauses) -> Iterator[str]:
    ontology, predicate, value, _ = axiom
    if predicate == v.IMPORTS:
        yield f"import: {str(value).removeprefix(BASE)}"
    elif predicate == v.VERSION_IRI:
        start, end = str(ontology).removesuffix(".owl") + "/", "/" + v.local_name(str(ontology))
        short = re.fullmatch(f"{re.escape(start)}(.+){re.escape(end)}", str(value))
        yield f"data-version: {short[1] if short else value}"
    elif isinstance(value, Text) and (predicate in _HEADER_TAGS or predicate.startswith(v.OIO)):
        yield f"{_HEADER_TAGS.get(predicate) or predicate.removeprefix(v.OIO)}: {escape(value.value)}"
    elif predicate != v.TYPE:
        yield from writer.property_value(axiom)


def _definitions(subjects: dict[str, list[Axiom]], ids: Identifiers, writer: Clauses) -> Iterator[str]:
    """The subsetdef and synonymtypedef lines. Takes their subjects out."""
    scopes = {predicate: scope.upper() for scope, predicate in v.OBO_SYNONYMS.items()}
    for tag, (above, describing) in mapping.HEADER_DEFINITIONS.items():
        for iri in [iri for iri, about in subjects.items() if Axiom(iri, v.SUBPROPERTY_OF, above) in about]:
            about = subjects.pop(iri)
            described = [a for a in about if a.predicate == describing and isinstance(a.value, Text)][:1]
            scoped = [a for a in about if a.predicate == v.OIO + "hasScope" and a.value in scopes][:1]
            text = described[0].value.value if described and isinstance(described[0].value, Text) else ""
            yield " ".join([f"{tag}:", ids.identifier(iri), quote(text), *(scopes[str(a.value)] for a in scoped)])
            written = [
                *described,
                *scoped,
                Axiom(iri, v.SUBPROPERTY_OF, above),
                Axiom(iri, v.TYPE, v.ANNOTATION_PROPERTY),
            ]
            writer.unheld += [axiom for axiom in about if axiom not in written]


def _embedded(unheld: list[Axiom], axioms: Sequence[Axiom], context: Sequence[Axiom]) -> Iterator[str]:
    left = {*unheld, *(axiom for axiom in axioms if not isinstance(axiom.subject, str))}
    written = [axiom for axiom in axioms if axiom not in left]
    implied = set(missing_declarations(written, instances(written, *ENTITY_TYPES), obo=True))
    # A reader makes up the declaration and the label together, or neither.
    described = {axiom.subject for axiom in left - implied}
    forms, _ = Writer([*axioms, *context]).forms(a for a in axioms if a in left and a.subject in described)
    if forms:
        yield "owl-axioms: " + escape("\n".join(["Ontology(", *map(Speller({}), forms), ")"]))
