"""The lines above an OBO file's first stanza."""

import re
from collections.abc import Iterator

from kg.formats.obo import mapping
from kg.formats.obo.clauses import ClauseWriter
from kg.formats.obo.mapping import SCOPES, OboIdentifiers
from kg.formats.obo.syntax import escape, quote
from kg.formats.parsed import BASE
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Text

_HEADER_ORDER = (
    "format-version data-version date saved-by auto-generated-by subsetdef synonymtypedef default-namespace "
    "namespace-id-rule idspace treat-xrefs-as-equivalent treat-xrefs-as-genus-differentia treat-xrefs-as-relationship "
    "treat-xrefs-as-is_a remark import ontology property_value owl-axioms"
).split()
_HEADER_TAGS = {iri: tag for tag, iri in mapping.HEADER_TAGS.items()}


def header_order(line: str) -> tuple[int, str]:
    tag = line.partition(":")[0]
    return _HEADER_ORDER.index(tag if tag in _HEADER_ORDER else "ontology"), line.lower()


def header_lines(axiom: Axiom, writer: ClauseWriter) -> Iterator[str]:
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


def definition_lines(subjects: dict[str, list[Axiom]], ids: OboIdentifiers, writer: ClauseWriter) -> Iterator[str]:
    """The subsetdef and synonymtypedef lines. Takes their subjects out."""
    for tag, (above, describing) in mapping.HEADER_DEFINITIONS.items():
        for iri in [iri for iri, about in subjects.items() if Axiom(iri, v.SUBPROPERTY_OF, above) in about]:
            about = subjects.pop(iri)
            described = [a for a in about if a.predicate == describing and isinstance(a.value, Text)][:1]
            scoped = [a for a in about if a.predicate == v.OIO + "hasScope" and a.value in SCOPES][:1]
            text = described[0].value.value if described and isinstance(described[0].value, Text) else ""
            yield " ".join([f"{tag}:", ids.identifier(iri), quote(text), *(SCOPES[str(a.value)] for a in scoped)])
            written = [
                *described,
                *scoped,
                Axiom(iri, v.SUBPROPERTY_OF, above),
                Axiom(iri, v.TYPE, v.ANNOTATION_PROPERTY),
            ]
            writer.inexpressible += [axiom for axiom in about if axiom not in written]
