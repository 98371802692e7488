"""XML files of one article or many."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5
from io import BytesIO
from typing import Any

from lxml import etree

from kg.documents.bibliography import read_endnote_xml
from kg.documents.document import Document
from kg.documents.jats import read_jats
from kg.documents.limits import TOO_DEEP, TOO_LONG
from kg.documents.markup import tag_of
from kg.documents.pubmed import read_pubmed
from kg.errors import ContentError

_READERS = {"PubmedArticle": read_pubmed, "PubmedBookArticle": read_pubmed, "article": read_jats}
_EXPANDING = "its entities expand past the limit of 5 times the file's size."
_LIMITS = {
    "amplification": _EXPANDING,
    "entity nesting": _EXPANDING,
    "Excessive depth": TOO_DEEP,
    "too long": TOO_LONG,
    "Buffer size limit": TOO_LONG,
}


def read_articles(data: bytes, name: str) -> Iterator[Document]:
    """One article is in memory at a time. No DTD or entity is loaded, from the disk or the network."""
    tags = [f"{{*}}{tag}" for tag in _READERS]
    if is_endnote := bool(re.search(rb"<xml>\s*<records>", data[:1000])):
        tags = ["record"]
    events: Any = etree.iterparse(BytesIO(data), tag=tags, resolve_entities=False, remove_comments=True)
    number = 0
    try:
        for number, (_, article) in enumerate(events, 1):
            _simplify(article)
            is_alone = article.getparent() is None
            read = read_endnote_xml if is_endnote else _READERS[tag_of(article)]
            yield read(article, name if is_alone else f"{name}, article {number}")
            article.clear()
    except etree.XMLSyntaxError as error:
        faults = [(fault.message.strip(), fault.line) for fault in events.error_log.filter_from_fatals()]
        problem, line = faults[0] if faults else (error.msg, error.lineno)
        limit = next((message for sign, message in _LIMITS.items() if sign in problem), None)
        raise ContentError(limit or f"the XML is cut off or malformed: {problem}.", line) from error
    if not number:
        raise ContentError("the XML holds no PubMed or JATS article, and no EndNote record.")


def _simplify(article: Any) -> None:
    """Takes away a default namespace, and spells out entities. Those of publishers' DTDs have HTML's names."""
    if None in article.nsmap:
        for element in article.iter(f"{{{article.nsmap[None]}}}*"):
            element.tag = tag_of(element)
    if entities := list(article.iter(etree.Entity)):
        doctype = article.getroottree().docinfo.internalDTD
        own = {entity.name: entity.content for entity in (doctype.iterentities() if doctype else ())}
        for entity in entities:
            entity.tail = unescape(own.get(entity.name) or html5.get(f"{entity.name};", " ")) + (entity.tail or "")
        etree.strip_elements(article, etree.Entity, with_tail=False)
