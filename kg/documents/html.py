"""Web pages."""

import re

from lxml import etree

from kg.documents.citation import citation_of
from kg.documents.document import Document
from kg.documents.limits import MAX_MARKUP_BYTES, TOO_DEEP, TOO_LONG, TOO_MUCH_MARKUP
from kg.documents.markup import Element, Markup
from kg.documents.prose import compose, one_line
from kg.documents.references import REFERENCES, own_citations, without_references
from kg.errors import ContentError

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *"address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer".split(),
    *"form header hr legend li main nav ol p pre section summary table td th tr ul".split(),
}
_NO_PROSE = set("annotation button dialog head iframe nav noscript rt script select style svg template title".split())
_AROUND_CONTENT = ("header", "footer", "aside")
_ROLES = set("banner complementary contentinfo dialog doc-bibliography doc-noteref navigation search".split())
_CLASSES = {
    *"bibliography breadcrumb breadcrumbs cookie-banner menu mw-editsection nav navbar navbox navigation".split(),
    *"headerlink ref-list references reflist sidebar skip-link sr-only toc footer".split(),
}
_TITLES = ("citation_title", "dc.title", "dcterms.title")
_DOIS = ("citation_doi", "prism.doi", "dc.identifier", "dc.identifier.doi", "dcterms.identifier")


def read_html(text: str, name: str) -> Document:
    root = parse_html(text)
    meta = [
        ((tag.get("name") or tag.get("property", "")).lower(), tag.get("content", "").strip())
        for tag in root.iter("meta")
    ]
    content = _content(root)
    paragraphs = Markup(_BLOCKS, _is_boilerplate, _level).paragraphs(content)
    titles = [
        *(value for key in _TITLES for found, value in meta if found == key),
        *(paragraph.text for paragraph in paragraphs if paragraph.level == 1),
        *(value for found, value in meta if found == "og:title"),
        root.findtext("head/title") or "",
    ]
    citations = [
        *(citation_of("pmid", value) for key, value in meta if key == "citation_pmid"),
        *(citation_of("doi", value) for key, value in meta if key in _DOIS),
        *own_citations(paragraphs),
    ]
    if not paragraphs:  # a title alone is what is left of a page that scripts fill
        return Document(name, "")
    title = next((title for title in titles if one_line(title) and not REFERENCES.fullmatch(title)), "")
    return compose(name, without_references(paragraphs), title, citations)


def parse_html(text: str) -> Element:
    if len(text) > MAX_MARKUP_BYTES:
        raise ContentError(TOO_MUCH_MARKUP)
    parser = etree.HTMLParser(encoding="utf-8")
    # Browsers show what follows the closing tags, and libxml2 would drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:body|html)>", "", text).encode(), parser)
    # At a limit the parser gives what it has so far.
    for error in parser.error_log:
        if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY"):
            raise ContentError(TOO_DEEP if "depth" in error.message else TOO_LONG)
    return etree.Element("html") if root is None else root


def _content(root: Element) -> Element:
    """The main part, where the page marks one."""
    marked = root.findall(".//main") or root.findall(".//*[@role='main']")
    return marked[0] if len(marked) == 1 else root


def _level(element: Element) -> int:
    return _HEADINGS.get(element.tag, 0)


def _is_boilerplate(element: Element) -> bool:
    if element.tag in _NO_PROSE or element.get("role") in _ROLES or element.get("hidden") is not None:
        return True
    if re.search(r"display\s*:\s*none", element.get("style", "")):
        return True
    # A wrapper around the whole page may be called after its menu.
    if element.tag in ("html", "body", "main", "article"):
        return False
    if element.tag in _AROUND_CONTENT:
        is_outside = next(element.iterancestors("article", "main", "section", "figure"), None) is None
        return is_outside and element.find(".//h1") is None
    # A heading's anchor is called after its words, which may be "Navigation".
    anchor = element.get("id", "") if element.tag in ("div", "ol", "table", "ul") else ""
    names = f"{element.get('class', '')} {anchor}".lower().split()
    return not _CLASSES.isdisjoint(names) and element.find(".//h1") is None


PROSE = Markup(_BLOCKS, lambda element: element.tag in _NO_PROSE, _level)  # for HTML that is all content
