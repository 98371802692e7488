"""Word documents."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby

from kg.documents.document import Document
from kg.documents.limits import TOO_DEEP, check_archive
from kg.documents.markup import Element
from kg.documents.prose import Paragraph, compose, one_line, superscript
from kg.documents.references import REFERENCES, own_citations, without_references
from kg.errors import ContentError, OntograftError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a text box, once more
_SIGNS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}noBreakHyphen": "-"}
_GENERATED = re.compile(r"toc |table of figures|(endnote )?bibliography")  # by their styles' names


def read_word(data: bytes, name: str) -> Document:
    import docx  # slow to load

    try:
        check_archive(data)
        file = docx.Document(BytesIO(data))
        styles = {style.style_id: (style.name or "").lower() for style in file.styles}
        body, stated_title = file.element.body, file.core_properties.title
        styled = [(styles.get(_setting(p, "pPr", "pStyle"), ""), _text(p)) for p in _paragraphs(body)]
    except OntograftError:
        raise
    except Exception as error:  # python-docx passes on whatever its zip and XML parsers raise
        problem = "this is no .docx file, or it is cut off, damaged or locked."
        raise ContentError(TOO_DEEP if "Excessive depth" in str(error) else problem) from error
    paragraphs = [Paragraph(text, _level(style)) for style, text in styled if text and not _GENERATED.match(style)]
    if not paragraphs:
        return Document(name, "")
    titles = [
        *(text for style, text in styled if style == "title"),
        stated_title if stated_title != "Word Document" else "",  # which python-docx puts where there is none
        paragraphs[0].text if paragraphs[0].level else "",
    ]
    kept = without_references(paragraphs)
    if any("bibliography" in style for style, _ in styled):
        kept = [paragraph for paragraph in kept if not REFERENCES.fullmatch(paragraph.text)]
    return compose(name, kept, next(filter(None, titles), ""), own_citations(paragraphs))


def _paragraphs(body: Element) -> Iterator[Element]:
    """Those in tables and text boxes too."""
    return (p for p in body.iter(f"{_W}p") if next(p.iterancestors(_FALLBACK), None) is None)


def _text(paragraph: Element) -> str:
    """With tracked changes accepted."""
    runs = (
        run
        for run in paragraph.iter(f"{_W}r")
        if next(run.iterancestors(f"{_W}p", f"{_W}del", f"{_W}moveFrom")) is paragraph
        and _setting(run, "rPr", "vanish") in ("", "0", "false")
    )
    text = ""
    for position, group in groupby(runs, lambda run: _setting(run, "rPr", "vertAlign")):
        parts = (part for run in group for part in run)
        piece = "".join(part.text or "" if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "") for part in parts)
        text += superscript(text, piece) if position == "superscript" else piece
    return one_line(text)


def _setting(element: Element, group: str, name: str) -> str:
    setting = element.find(f"{_W}{group}/{_W}{name}")
    return "" if setting is None else setting.get(f"{_W}val", "true")


def _level(style: str) -> int:
    heading = re.fullmatch(r"heading (\d)", style)
    return int(heading[1]) if heading else 0
