"""OWL/XML."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from lxml import etree

from kg.errors import ContentError
from kg.formats import xml
from kg.formats.limits import MAX_NESTING, TOO_DEEP
from kg.formats.order import Ancestry
from kg.formats.owl.positions import in_file_order, kind_of, sections
from kg.formats.owl.reader import LocatedAxiom, literal, read_entries
from kg.formats.owl.structure import Argument, Form
from kg.formats.owl.writer import ConstructWriter, removals, subject_of
from kg.formats.parsed import BASE, Parsed, Written
from kg.formats.rdf.layout import Abbreviations
from kg.formats.repairs import Repairs
from kg.formats.spelling import Spelling
from kg.formats.text import lines_after, lines_before
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Blank, Delta, Text

ROOT = f"{{{v.OWL}}}Ontology"
_INDENT = "    "


def read(content: bytes) -> Parsed:
    document = _Document(content)
    entries = (entry for entry in document.entries() if entry)
    return read_entries(document.iris, entries, document.prefixes, document.repairs)


class _Document:
    def __init__(self, content: bytes) -> None:
        self._elements = xml.elements(content)
        self.root = next(self._elements)
        self.prefixes: dict[str, str] = {}
        self.repairs = Repairs()
        self._base = self.root.get(f"{{{xml.NAMESPACE}}}base") or self.root.get("ontologyIRI") or BASE
        self.iris = [self._iri(iri) for key in ("ontologyIRI", "versionIRI") if (iri := self.root.get(key))]

    def entries(self) -> Iterator[LocatedAxiom | None]:
        """One for each child of the root: None for a prefix."""
        for element in self._elements:
            line = xml.line_of(element)
            try:
                if element.tag == f"{{{v.OWL}}}Prefix":
                    self.prefixes[element.get("name", "")] = element.get("IRI", "")
                    yield None
                elif isinstance(form := self._argument(element, 0), Form):
                    yield LocatedAxiom(form, line)
                else:
                    raise ContentError("an axiom should stand here.")
            except ContentError as error:
                raise ContentError(error.problem, line) from error

    def _argument(self, element: etree._Element, depth: int) -> Argument:
        name, text = element.tag.rpartition("}")[2], element.text or ""
        if depth > MAX_NESTING + 1:
            raise ContentError(TOO_DEEP)
        match name:
            case "IRI":
                return self._iri(text.strip())
            case "AbbreviatedIRI":
                return self._expand(text.strip())
            case "Import":
                return Form(name, (self._iri(text.strip()),))
            case "AnonymousIndividual":
                return Blank(re.sub(r"\W", "", element.get("nodeID", "")))
            case "Literal":
                datatype = self._iri(iri) if (iri := element.get("datatypeIRI")) else ""
                if datatype == v.RDF + "PlainLiteral":  # here the language is never part of the text
                    datatype = ""
                return literal(text, element.get(xml.LANGUAGE, ""), datatype, self.repairs)
        readers: dict[str, Callable[[str], Argument]] = {
            "IRI": self._iri,
            "facet": self._iri,
            "abbreviatedIRI": self._expand,
            "cardinality": lambda digits: int(digits) if re.fullmatch("[0-9]{1,100}", digits) else Text(digits),
        }
        attributes = [readers[str(key)](str(value)) for key, value in element.items() if key in readers]
        return Form(name, (*attributes, *[self._argument(child, depth + 1) for child in element]))

    def _iri(self, reference: str) -> str:
        """The OWL API shortens an IRI by cutting the base off its start."""
        absolute = re.match(r"[A-Za-z][\w+.-]*:", reference)
        base = self._base.removesuffix("#") if reference.startswith("#") else self._base
        return self.repairs.iri(reference if absolute else base + reference)

    def _expand(self, name: str) -> str:
        prefix, _, local = name.partition(":") if ":" in name else ("", "", name)
        if (namespace := self.prefixes.get(prefix, v.STANDARD_PREFIXES.get(prefix))) is None:
            raise ContentError(f"the prefix “{prefix}:” is not declared.")
        return self.repairs.iri(namespace + local)


def write(
    axioms: Sequence[Axiom], context: Sequence[Axiom], prefixes: Mapping[str, str], spelling: Spelling
) -> Written:
    iris, forms = ConstructWriter([*axioms, *context], spelling).ontology(axioms)
    names = "".join(map(xml.attribute, ("ontologyIRI", "versionIRI"), iris))
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<Ontology xmlns="{v.OWL}"{names}>']
    lines += [f"{_INDENT}<Prefix{xml.attribute('name', p)}{xml.attribute('IRI', iri)}/>" for p, iri in prefixes.items()]
    lines += [text for text in map(_Serialiser("", spelling, {}), forms) if not xml.ILLEGAL_CHARACTERS.search(text)]
    return Written("\n".join([*lines, "</Ontology>", ""]).encode())


def patch(content: bytes, parsed: Parsed, delta: Delta, context: Sequence[Axiom], spelling: Spelling) -> Written | None:
    layout, document = xml.XmlDocument.of(content), _Document(content)
    if layout.end is None:
        return None
    writer = ConstructWriter([*parsed.axioms, *delta.added, *context])
    placed = zip(document.entries(), layout.children, strict=True)
    entries = [entry._replace(start=start, end=end) for entry, (start, end) in placed if entry]
    used = {p: iri for p, iri in document.prefixes.items() if f'abbreviatedIRI="{p}:' in layout.text}
    serialise = _Serialiser(
        f"{document.root.prefix}:" if document.root.prefix else "", replace(spelling, base=""), used
    )
    edits = [edit for _, edit in removals(layout.text, entries, delta.removed, writer, serialise)]
    inexpressible = [
        axiom
        for axiom in delta.added
        if any(map(xml.ILLEGAL_CHARACTERS.search, map(serialise, writer.forms([axiom])[0])))
    ]
    forms, beyond_owl = writer.forms(axiom for axiom in delta.added if axiom not in inexpressible)
    by_kind, text = sections(entries, Ancestry(delta.added)), layout.text
    for form in in_file_order(forms):
        # The OWL API lists axioms by kind. The first of its kind goes beside its entity's declaration.
        declaration = Form("Declaration", (Form(writer.kind_of(iri := subject_of(form) or "") or "Class", (iri,)),))
        model = form if kind_of(form) in by_kind or not iri else declaration
        if not (found := (section := by_kind.get(kind_of(model))) and section.beside(model)):
            edits.append(lines_before(text, layout.end, serialise(form) + "\n"))
        elif found[1]:
            edits.append(lines_before(text, found[0].start, serialise(form) + "\n"))
        else:
            edits.append(lines_after(text, found[0].end, serialise(form)))
    return Written(layout.edited(edits), inexpressible + beyond_owl)


class _Serialiser:
    def __init__(self, prefix: str, spelling: Spelling, abbreviated: Mapping[str, str]) -> None:
        self._prefix = prefix
        self._short = Abbreviations(abbreviated)
        self._spelling = spelling

    def __call__(self, argument: Argument, indent: str = _INDENT) -> str:
        match argument:
            case str():
                return self._element("IRI", "", xml.text(self._spelling.iri(argument)), indent)
            case Text():
                text, language, datatype = self._spelling.text(argument)
                marks = {"xml:lang": language, "datatypeIRI": datatype}
                attributes = "".join(xml.attribute(key, mark) for key, mark in marks.items() if mark)
                return self._element("Literal", attributes, xml.text(text), indent)
            case Blank(label):
                return self._element(
                    "AnonymousIndividual", xml.attribute("nodeID", label.removeprefix("_:")), "", indent
                )
            case Form("Import", (str(iri),)):
                return self._element("Import", "", xml.text(iri), indent)
            case Form(name, arguments):
                return self._construct(name, list(arguments), indent)
        raise ValueError(argument)

    def _construct(self, name: str, arguments: list[Argument], indent: str) -> str:
        attributes = ""
        if arguments and isinstance(first := arguments[0], str | int):
            key = "cardinality" if isinstance(first, int) else "facet" if name == "FacetRestriction" else "IRI"
            short = key == "IRI" and self._short.get(str(first))
            attributes = (
                xml.attribute("abbreviatedIRI", short) if short else xml.attribute(key, self._spelling.iri(str(first)))
            )
            arguments = arguments[1:]
        parts = [p for a in arguments for p in (a.arguments if isinstance(a, Form) and not a.name else [a])]
        inner = "".join([f"\n{self(part, indent + _INDENT)}" for part in parts])
        return self._element(name, attributes, inner and f"{inner}\n{indent}", indent)

    def _element(self, name: str, attributes: str, inner: str, indent: str) -> str:
        tag = self._prefix + name
        return f"{indent}<{tag}{attributes}" + (f">{inner}</{tag}>" if inner else "/>")
