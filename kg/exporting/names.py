"""The names of the ontology's own live concepts, for translators and spreadsheets."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from lxml import etree

from kg.exporting.sheets import write_sheet
from kg.formats import xml
from kg.formats.parsed import Written
from kg.lookup.concepts import Concepts
from kg.model.concept import Name
from kg.reasoning.state import State

# A broader, narrower or related synonym is no term for the concept itself.
_STATUS = {"label": "preferredTerm-admn-sts", "exact": "admittedTerm-admn-sts"}


def write_table(state: State, target: Path) -> Written:
    concepts = state.concepts
    rows = [["id", "iri", "name", "language", "scope"]]
    for iri, names in _by_concept(concepts):
        rows += [[concepts.prefixes.shorten(iri), iri, name.text, name.language, name.scope] for name in names]
    return write_sheet(rows, target, default=",")


def write_tbx(state: State, _: Path) -> Written:
    """TBX-Basic in the form of ISO 30042:2008, which translation tools read most widely."""
    folder, concepts = state.folder, state.concepts
    main = concepts.profile.language
    root = etree.Element("martif", {"type": "TBX-Basic", xml.LANGUAGE: main})
    _add(root, "martifHeader/fileDesc/sourceDesc/p", folder.imported.path.name)
    body = _add(root, "text/body")
    definitions = {(d.concept, d.language or main): d.text for d in reversed(concepts.all_definitions())}
    for number, (iri, names) in enumerate(_by_concept(concepts), 1):
        if not (terms := [name for name in names if name.scope in _STATUS]):
            continue
        entry = _add(body, "termEntry", id=f"c{number}")
        _add(entry, "xref", concepts.prefixes.shorten(iri), type="externalCrossReference", target=iri)
        for language, group in groupby(terms, key=lambda name: name.language):
            section = _add(entry, "langSet", **{xml.LANGUAGE: language})
            if definition := definitions.get((iri, language)):
                _add(section, "descrip", definition, type="definition")
            statuses: dict[str, str] = {}
            for name in group:
                statuses.setdefault(name.text, _STATUS[name.scope])
            for text, status in statuses.items():
                term = _add(section, "tig")
                _add(term, "term", text)
                _add(term, "termNote", status, type="administrativeStatus")
    return Written(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _by_concept(concepts: Concepts) -> Iterator[tuple[str, list[Name]]]:
    """The main language comes first, and in each language the label."""
    main = concepts.profile.language
    for iri in concepts.own_iris():
        names = {name._replace(language=name.language or main) for name in concepts.names_of(iri)}
        yield iri, sorted(names, key=lambda n: (n.language != main, n.language, n.scope != "label", n.text, n.scope))


def _add(parent: etree._Element, path: str, text: str | None = None, **attributes: str) -> etree._Element:
    for tag in path.split("/"):
        parent = etree.SubElement(parent, tag)
    parent.text = text and xml.ILLEGAL_CHARACTERS.sub("", text)
    for key, value in attributes.items():
        parent.set(key, value)
    return parent
