"""RDF/XML."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import urljoin

import pyoxigraph
from lxml import etree
from pyoxigraph import RdfFormat

from kg.errors import ContentError
from kg.formats import xml
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.blank_nodes import added_triples
from kg.formats.rdf.blocks import Block, BlockRemoval
from kg.formats.rdf.collector import TripleCollector
from kg.formats.rdf.insertion import Insertion, Located, PropertyOrder, Statement, indent_at, nearest
from kg.formats.rdf.layout import Description, Object, describe, namespace_of, output_prefixes
from kg.formats.rdf.triples import is_blank, to_triples
from kg.formats.repairs import Repairs
from kg.formats.spelling import Spelling
from kg.formats.text import TextEdit, cut, lines_before
from kg.model import vocabulary as v
from kg.model.axioms import Delta, Text
from kg.model.data import Term, Triple

_ROOT = f"{{{v.RDF}}}RDF"
_XML_LITERALS: Any = etree.XPath(".//*[@rdf:parseType='Literal']", namespaces={"rdf": v.RDF})
_INDENT = "    "


def read(content: bytes) -> Parsed:
    collector = TripleCollector()
    prefixes: dict[str, str] = {}
    for element, _ in _nodes(content, collector):
        prefixes = prefixes or {prefix or "": iri for prefix, iri in element.getroottree().getroot().nsmap.items()}
    return collector.parsed(prefixes)


def _nodes(content: bytes, collector: TripleCollector) -> Iterator[tuple[etree._Element, list[Triple]]]:
    """Oxigraph gets one element at a time from libxml2: alone, it reads only UTF-8 and accepts a cut-off file."""
    elements = xml.elements(content)
    root = next(elements)
    if root.tag != _ROOT and v.RDF not in root.nsmap.values():
        raise ContentError("not RDF/XML or OWL/XML: the root element is neither rdf:RDF nor owl:Ontology.")
    inherited = {key: root.get(f"{{{xml.NAMESPACE}}}{key}") for key in ("base", "lang")}
    inherited["base"] = inherited["base"] and urljoin(BASE, inherited["base"])
    attributes = "".join(xml.attribute(f"xml:{key}", value) for key, value in inherited.items() if value)
    opening = f'<RDF xmlns="{v.RDF}"{attributes}>'.encode()
    if root.tag != _ROOT:  # a file may consist of one description
        for _ in elements:  # to find its faults, within the limits
            pass
        elements = iter([etree.fromstring(content)])
    for element in elements:
        for markup in _XML_LITERALS(element):
            _as_text(markup)
        document = opening + etree.tostring(element, encoding="utf-8", with_tail=False) + b"</RDF>"
        try:
            yield element, collector.add(pyoxigraph.parse(document, RdfFormat.RDF_XML, base_iri=BASE, lenient=True))
        except SyntaxError as error:
            raise ContentError(f"not valid RDF/XML: {error.msg[:300]}.", xml.line_of(element)) from error
        except ContentError as error:
            raise ContentError(error.problem, xml.line_of(element)) from error


def _as_text(markup: etree._Element) -> None:
    """An XML literal is its canonical form. Oxigraph would add every namespace in scope to it."""
    parts = [xml.text(markup.text or "")]
    for child in list(markup):
        parts += etree.tostring(child, method="c14n", exclusive=True).decode(), xml.text(child.tail or "")
    markup[:] = []
    markup.attrib.clear()
    markup.text = "".join(parts)
    markup.set(f"{{{v.RDF}}}datatype", v.RDF + "XMLLiteral")


def holds(triple: Triple) -> bool:
    """A property must end in an XML name, and XML has no control characters."""
    _, predicate, value = triple
    return namespace_of(predicate) != predicate and not xml.ILLEGAL_CHARACTERS.search(value[0])


def write(triples: list[Triple], prefixes: Mapping[str, str], spelling: Spelling) -> Written:
    triples = list(filter(holds, triples))
    prefixes = {p: ns for p, ns in output_prefixes(prefixes, triples).items() if xml.NAMESPACE not in ns}
    prefixes["rdf"] = v.RDF
    namespaces = {namespace_of(predicate) for predicate in {triple[1] for triple in triples}}
    spare = (name for number in count(1) if (name := f"ns{number}") not in prefixes)
    prefixes |= {next(spare): namespace for namespace in sorted(namespaces - set(prefixes.values()))}
    declarations = "\n    ".join(xml.attribute(f"xmlns:{p}".rstrip(":"), iri) for p, iri in prefixes.items())
    body = _Writer(prefixes, spelling).nodes(triples)
    return Written(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n{body}</rdf:RDF>\n'.encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, spelling: Spelling) -> Written | None:
    document, root = xml.XmlDocument.of(content), next(xml.elements(content))
    if root.tag != _ROOT or document.end is None:
        return None
    prefixes = {p or "": iri for p, iri in root.nsmap.items()}
    unit = next((indent for start, _ in document.children if (indent := indent_at(document.text, start))), _INDENT)
    writer = _Writer(prefixes, spelling, bool(root.get(xml.LANGUAGE)), unit)
    inexpressible = [axiom for axiom in delta.added if not all(map(holds, to_triples([axiom])))]
    added = [axiom for axiom in delta.added if axiom not in inexpressible]
    triples, warnings = added_triples(added, document.text), list[str]()
    if delta.removed:
        nodes = zip(document.children, _nodes(content, TripleCollector(keep_labels=True)), strict=True)
        removal = BlockRemoval([Block(*span, triples) for span, (_, triples) in nodes], delta.removed, triples)
        edits = removal.edits(document.text, partial(_trimmed, document, removal, writer), writer.nodes)
        content, triples, warnings = document.edited(edits), removal.added, removal.warnings
        document = xml.XmlDocument.of(content) if triples else document
    if triples:
        content = document.edited(_insertions(content, document, parsed, triples, writer))
    return Written(content, inexpressible, warnings)


def _insertions(
    content: bytes, document: xml.XmlDocument, parsed: Parsed, triples: list[Triple], writer: "_Writer"
) -> Iterable[TextEdit]:
    text, elements = document.text, xml.elements(content)
    base, repairs = next(elements).get(f"{{{xml.NAMESPACE}}}base") or BASE, Repairs()
    if not document.children:
        return [lines_before(text, document.end or 0, writer.nodes(triples))]

    def subject(element: etree._Element) -> str:
        about, identifier = (element.get(f"{{{v.RDF}}}{name}") for name in ("about", "ID"))
        if about is None and identifier is None:
            return ""
        reference = f"#{identifier}" if about is None else about
        return repairs.iri(reference if ":" in reference else urljoin(base, reference))

    blocks = [Located(*span, subject(element)) for span, element in zip(document.children, elements, strict=True)]
    margin = indent_at(text, blocks[0].start) or ""
    insertion = Insertion(text, blocks, parsed.triples, "\n" + margin)
    extend = partial(_extended, text, insertion.properties, writer, parsed.prefixes)
    return insertion.edits(triples, extend, lambda about: writer.node(about, margin).strip(), any_list=False)


def _extended(
    text: str,
    order: PropertyOrder,
    writer: "_Writer",
    prefixes: Mapping[str, str],
    block: Located,
    new: list[Statement],
) -> list[TextEdit] | None:
    spans, closing = xml.children_in(text, block.start, block.end)
    if re.search(r"\sxml", text[block.start : spans[0][0] if spans else block.end]):  # a new element would inherit it
        return None
    margin = indent_at(text, block.start) or ""
    indent = (indent_at(text, spans[0][0]) if spans else None) or margin + writer.unit
    lines = [writer.property(*statement, indent) + "\n" for statement in new]
    if closing is None:
        return [TextEdit(block.end - 2, block.end, f">\n{''.join(lines)}{margin}</{_tag(text, block.start)}>")]
    names = (_tag(text, start).rpartition(":") for start, _ in spans)
    present, starts = [prefixes.get(prefix, "") + local for prefix, _, local in names], [*dict(spans), closing]
    free = [at for at, start in enumerate(starts) if indent_at(text, start) is not None]  # so that no old line changes
    places = (nearest(order.place(predicate, present), free) for predicate, _ in new)
    return [lines_before(text, starts[at], line) for at, line in zip(places, lines, strict=True)] if free else None


def _tag(text: str, start: int) -> str:
    return re.split(r"[\s/>]", text[start + 1 : start + 500], maxsplit=1)[0]


def _trimmed(
    document: xml.XmlDocument, removal: BlockRemoval, writer: "_Writer", block: Block
) -> list[TextEdit] | None:
    """Takes whole property elements out of a node."""
    text, (spans, closing) = document.text, xml.children_in(document.text, block.start, block.end)
    if not spans or re.search(r"\sxml", opening := text[block.start : spans[0][0]]):  # a new element would inherit it
        return None
    alone = "".join(opening + text[start:end] + text[closing : block.end] for start, end in ((0, 0), *spans))
    content = document.edited(
        [TextEdit(document.children[0][0], document.children[-1][1], alone.replace("\r\n", "\n"))]
    )
    bare, *parts = (triples for _, triples in _nodes(content, TripleCollector(keep_labels=True)))
    if not (
        replacements := removal.replacements(
            block, [[triple for triple in part if triple not in bare] for part in parts]
        )
    ):
        return None
    return [
        TextEdit(*span, writer.property(*replacement[1:])) if isinstance(replacement, tuple) else cut(text, *span)
        for span, replacement in zip(spans, replacements, strict=True)
        if replacement is not True
    ]


class _Writer:
    """Lays elements out as the OWL API does."""

    def __init__(
        self, prefixes: Mapping[str, str], spelling: Spelling, has_language: bool = False, unit: str = _INDENT
    ) -> None:
        self.unit = unit  # of indentation
        self._prefixes = {namespace: prefix for prefix, namespace in sorted(prefixes.items(), key=lambda p: bool(p[0]))}
        self._spelling = spelling
        self._has_language = has_language  # which plain literals would inherit from the root
        # An attribute needs a prefix even where RDF is the default namespace.
        self._rdf = self._prefixes.get(v.RDF) or "rdf"
        self._opening = "" if self._prefixes.get(v.RDF) else xml.attribute("xmlns:rdf", v.RDF)

    def nodes(self, triples: list[Triple], shared: Container[Term] = ()) -> str:
        descriptions = describe(triples, shared, any_list=False)  # a Collection holds only nodes
        return "".join("\n" + self.node(about, self.unit) for about in descriptions)

    def node(self, about: Description, indent: str) -> str:
        return "".join(self._node(about, indent, self._opening))

    def property(self, predicate: str, value: Object, indent: str = "") -> str:
        """For inside a node of the file's own."""
        element = "".join(self._property(predicate, value, indent)).removesuffix("\n")
        return re.sub(r"<[^\s/>]+", lambda tag: tag[0] + self._opening, element, count=1)

    def _node(self, about: Description, indent: str, attributes: str = "") -> Iterator[str]:
        kind, statements = v.RDF + "Description", about.statements
        first = statements[0][1] if statements and statements[0][0] == v.TYPE else None
        if isinstance(first, str) and first not in self._prefixes and namespace_of(first) in self._prefixes:
            kind, statements = first, statements[1:]
        if about.subject:
            attributes += self._reference("about", about.subject)
        children = (line for statement in statements for line in self._property(*statement, indent + self.unit))
        return self._element(kind, attributes, indent, children)

    def _property(self, predicate: str, value: Object, indent: str) -> Iterator[str]:
        if isinstance(value, Text):
            (name, attributes), value = self._name(predicate), self._spelling.text(value)
            if value.datatype:
                attributes += xml.attribute(f"{self._rdf}:datatype", value.datatype)
            elif value.language or self._has_language:
                attributes += xml.attribute("xml:lang", value.language)
            return iter([f"{indent}<{name}{attributes}>{xml.text(value.value)}</{name}>\n"])
        if isinstance(value, str):
            return self._element(predicate, self._reference("resource", value), indent, ())
        if isinstance(value, Description):
            return self._element(predicate, "", indent, self._node(value, indent + self.unit))
        members = [member if isinstance(member, Description) else Description(str(member), []) for member in value]
        children = (line for member in members for line in self._node(member, indent + self.unit))
        return self._element(predicate, xml.attribute(f"{self._rdf}:parseType", "Collection"), indent, children)

    def _element(self, iri: str, attributes: str, indent: str, children: Iterable[str]) -> Iterator[str]:
        (name, declaration), inner = self._name(iri), "".join(children)
        yield f"{indent}<{name}{declaration}{attributes}" + (f">\n{inner}{indent}</{name}>\n" if inner else "/>\n")

    def _name(self, iri: str) -> tuple[str, str]:
        """A qualified name, and the declaration that its prefix needs."""
        namespace = namespace_of(iri)
        local = iri.removeprefix(namespace)
        if namespace in self._prefixes:
            return f"{self._prefixes[namespace]}:{local}".lstrip(":"), ""
        prefix = next((prefix for prefix, known in v.STANDARD_PREFIXES.items() if known == namespace), "ns")
        return f"{prefix}:{local}", xml.attribute(f"xmlns:{prefix}", namespace)

    def _reference(self, attribute: str, term: str) -> str:
        if is_blank(term):
            return xml.attribute(f"{self._rdf}:nodeID", self._spelling.blank_node(term)[2:])
        return xml.attribute(f"{self._rdf}:{attribute}", self._spelling.iri(term))
