"""The whole translation memory as TMX 1.4."""

from collections.abc import Callable
from importlib.metadata import version

from lxml import etree

from kg.formats import xml
from kg.storage.journal.translations import Translations


def write_tmx(stored: Translations, public_name: Callable[[str], str]) -> bytes:
    """Corrections come last, as the later of two translations counts when the file is read again."""
    root = etree.Element("tmx", version="1.4")
    tool = {"creationtool": "Ontograft", "creationtoolversion": version("ontograft"), "o-tmf": "Ontograft"}
    etree.SubElement(root, "header", tool, segtype="sentence", adminlang="en", srclang="*all*", datatype="plaintext")
    body = etree.SubElement(root, "body")
    units = [
        (unit.is_correction, number, unit, pair) for pair in stored.pairs() for number, unit in stored.units(*pair)
    ]
    for _, _, unit, pair in sorted(units):
        element = etree.SubElement(body, "tu", srclang=pair[0])
        if unit.is_correction and (translator := public_name(unit.origin)):  # any other's origin is a file's name
            element.set("creationid", xml.ILLEGAL_CHARACTERS.sub("", translator))
        for language, text in zip(pair, (unit.source, unit.target), strict=True):
            side = etree.SubElement(element, "tuv", {xml.LANGUAGE: language})
            etree.SubElement(side, "seg").text = xml.ILLEGAL_CHARACTERS.sub("", text)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)
