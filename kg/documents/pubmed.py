"""A record of PubMed's XML."""

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.markup import Element, Markup
from kg.documents.prose import Paragraph, compose, one_line

_PUBMED = Markup(blocks={"p"})
# The same tags name the papers that it cites and the comments on it, elsewhere in the record.
_DOIS = (
    "*/ArticleIdList/ArticleId[@IdType='doi']",
    "MedlineCitation/Article/ELocationID[@EIdType='doi']",
)


def read_pubmed(record: Element, name: str) -> Document:
    paragraphs = []
    abstract = record.findall("MedlineCitation/Article/Abstract/AbstractText")
    for part in abstract or record.findall("BookDocument/Abstract/AbstractText"):
        if (label := one_line(part.get("Label", ""))) != "UNLABELLED":
            paragraphs.append(Paragraph(label, 2))
        paragraphs += _PUBMED.paragraphs(part)
    title = _PUBMED.text(record.find(".//ArticleTitle")) or _PUBMED.text(record.find("*/Book/BookTitle"))
    citations = [citation_of("doi", record.findtext(path) or "") for path in _DOIS]
    return compose(name, paragraphs, title, [citation_of("pmid", record.findtext("*/PMID") or ""), *citations])
