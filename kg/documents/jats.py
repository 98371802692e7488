"""An article in JATS, the XML of PubMed Central and many publishers."""

import re
from dataclasses import replace

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.markup import Element, Markup, tag_of
from kg.documents.prose import compose
from kg.documents.references import REFERENCES

_BLOCKS = set("attrib caption def disp-formula disp-quote fig kwd list-item p sec table-wrap td term th title".split())
_NO_PROSE = set("alt-text disp-formula fn-group label object-id permissions ref-list tex-math annotation".split())
_MARK = "\ue000"  # stands where a citation mark was, until the punctuation between marks is gone
_MARKS = re.compile(rf" ?[\[(]{_MARK}(?:[\s,;–−-]*{_MARK})*[\])]| ?{_MARK}(?:[,;–−-] ?{_MARK})*")


def read_jats(article: Element, name: str) -> Document:
    for link in article.iter("xref"):
        # "Smith (2020)" may be the subject of its sentence, and a number never is.
        words = "".join(map(str, link.itertext()))
        if link.get("ref-type") in ("bibr", "fn", "table-fn") and not re.search(r"[^\W\d]{2}|\d{4}", words):
            link[:], link.text = [], _MARK
    parts = ("front/article-meta/abstract", "front/article-meta/kwd-group", "body", "back", "floats-group")
    found = (p for path in parts for part in article.findall(path) for p in _JATS.paragraphs(part))
    paragraphs = [replace(p, text=_unmarked(p.text)) for p in found if not (p.level and REFERENCES.fullmatch(p.text))]
    title = _JATS.text(article.find("front/article-meta/title-group/article-title"))
    citations = [
        citation_of(kind, article.findtext(f"front/article-meta/article-id[@pub-id-type='{kind}']") or "")
        for kind in ("pmid", "doi")
    ]
    return compose(name, paragraphs, _unmarked(title), citations)


def _unmarked(text: str) -> str:
    return _MARKS.sub("", text).strip()


_JATS = Markup(_BLOCKS, lambda element: tag_of(element) in _NO_PROSE, lambda element: int(element.tag == "title"))
