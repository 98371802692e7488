"""RDF/XML: reading it, and inserting axioms without touching a line."""

import codecs
import re
from collections.abc import Sequence
from itertools import groupby

import pyoxigraph
from lxml import etree
from pyoxigraph import RdfFormat

from kg.errors import FileError
from kg.formats.parsed import BASE, Parsed, line_ending
from kg.formats.triples import to_axioms
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Some, Text, Value

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ABOUT, _RESOURCE, _DATATYPE = (f"{{{v.RDF}}}{name}" for name in ("about", "resource", "datatype"))


def read(content: bytes, name: object) -> Parsed:
    # libxml2 goes first: pyoxigraph accepts a cut-off file, expands entities without bound, and reads only UTF-8.
    root = _root(content, name)
    if root.tag != f"{{{v.RDF}}}RDF":
        hint = " OWL/XML is not read: save it as RDF/XML." if root.tag == f"{{{v.OWL}}}Ontology" else ""
        raise FileError(name, f"not RDF/XML: the root element is not rdf:RDF.{hint}")
    try:
        parser = pyoxigraph.parse(etree.tostring(root, encoding="utf-8"), format=RdfFormat.RDF_XML, base_iri=BASE)
        triples = list(dict.fromkeys(parser))
    except SyntaxError as error:
        raise FileError(name, f"not valid RDF/XML: {error.msg}.", _line_of(error.msg, content)) from error
    prefixes = {prefix or "": namespace for prefix, namespace in root.nsmap.items()}
    return Parsed(triples, to_axioms(triples), prefixes)


def _root(content: bytes, name: object) -> etree._Element:
    parser = etree.XMLParser(no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        problem = re.sub(r", line \d+, column \d+.*", "", error.msg)
        raise FileError(name, f"the XML is cut off or malformed: {problem}.", error.lineno) from error


def _line_of(message: str, content: bytes) -> int | None:
    """pyoxigraph gives no position in XML, but it quotes the value at fault."""
    quoted = re.search(r"'([^']{3,})'", message)
    position = content.find(quoted[1].encode()) if quoted else -1
    return content.count(b"\n", 0, position) + 1 if position >= 0 else None


def patch(content: bytes, additions: Sequence[Axiom]) -> bytes:
    root = _root(content, "the source")
    # Under a root with the same namespaces, the new elements get the file's own prefixes.
    holder = etree.Element(root.tag, nsmap=root.nsmap)  # type: ignore[arg-type]
    for subject, axioms in groupby(additions, key=lambda axiom: axiom.subject):
        description = etree.SubElement(holder, f"{{{v.RDF}}}Description", {_ABOUT: _reference(subject)})
        if root.get(_XML_LANG):
            description.set(_XML_LANG, "")
        for axiom in axioms:
            _add_property(description, axiom.predicate, axiom.value)
    etree.indent(holder, "    ")
    inserted = etree.tostring(holder, encoding="unicode").split("\n")[1:-1]

    encoding = root.getroottree().docinfo.encoding or "utf-8"
    for mark, marked in ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")):
        if content.startswith(mark):
            encoding = marked
    text = content.decode(encoding)
    closing = re.escape(f"{root.prefix}:RDF" if root.prefix else "RDF")
    end = re.search(rf"[ \t]*</{closing}\s*>(?:\s|<!--(?:(?!-->).)*-->|<\?[^>]*>)*\Z", text, re.DOTALL)
    assert end, "a file with triples has a closing tag"
    block = "".join(line + line_ending(text) for line in inserted)
    return (text[: end.start()] + block + text[end.start() :]).encode(encoding, "xmlcharrefreplace")


def _add_property(parent: etree._Element, predicate: str, value: Value) -> None:
    local = v.local_name(predicate)
    namespace = predicate.removesuffix(local)
    standard = {prefix: iri for prefix, iri in v.STANDARD_PREFIXES.items() if iri == namespace}
    nsmap = None if namespace in parent.nsmap.values() else standard
    element = etree.SubElement(parent, f"{{{namespace}}}{local}", nsmap=nsmap)
    if isinstance(value, Text):
        element.text = value.value
        if value.language:
            element.set(_XML_LANG, value.language)
        if value.datatype:
            element.set(_DATATYPE, value.datatype)
    elif isinstance(value, Some):
        restriction = etree.SubElement(element, f"{{{v.OWL}}}Restriction")
        _add_property(restriction, v.OWL + "onProperty", value.property)
        _add_property(restriction, v.OWL + "someValuesFrom", value.filler)
    else:
        element.set(_RESOURCE, _reference(value))


def _reference(iri: Value) -> str:
    assert isinstance(iri, str)
    return iri.removeprefix(BASE)
