"""XML files of one article or many."""

import re
from collections.abc import Iterator
from io import BytesIO

from lxml import etree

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
    number = 0
    try:
        for _, article in etree.iterparse(BytesIO(data), tag=tags, resolve_entities=False, remove_comments=True):
            number += 1
            for element in article.iter(f"{{{article.nsmap.get(None)}}}*") if None in article.nsmap else ():
                element.tag = tag_of(element)
            is_alone = article.getparent() is None
            yield _READERS[tag_of(article)](article, name if is_alone else f"{name}, article {number}")
            article.clear()
    except etree.XMLSyntaxError as error:
        problem = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.DOTALL)
        limit = next((message for sign, message in _LIMITS.items() if sign in problem), None)
        raise ContentError(limit or f"the XML is cut off or malformed: {problem}.", error.lineno) from error
    if not number:
        raise ContentError("the XML holds no PubMed or JATS article.")
