"""Word documents."""

import re
from collections.abc import Iterable, Iterator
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
        styled = [(styles.get(_setting(p, "pPr", "pStyle"), ""), _text(p), _emphasised(p)) for p in _paragraphs(body)]
    except OntograftError:
        raise
    except Exception as error:  # python-docx passes on whatever its zip and XML parsers raise
        problem = "this is no .docx file, or it is cut off, damaged or locked."
        raise ContentError(TOO_DEEP if "Excessive depth" in str(error) else problem) from error
    paragraphs = [
        Paragraph(text, _level(style), (), marked)
        for style, text, marked in styled
        if text and not _GENERATED.match(style)
    ]
    if not paragraphs:
        return Document(name, "")
    titles = [
        *(text for style, text, _ in styled if style == "title"),
        stated_title if stated_title != "Word Document" else "",  # which python-docx puts where there is none
        paragraphs[0].text if paragraphs[0].level else "",
    ]
    kept = without_references(paragraphs)
    if any("bibliography" in style for style, *_ in styled):
        kept = [paragraph for paragraph in kept if not REFERENCES.fullmatch(paragraph.text)]
    return compose(name, kept, next(filter(None, titles), ""), own_citations(paragraphs))


def _paragraphs(body: Element) -> Iterator[Element]:
    """Those in tables and text boxes too."""
    return (p for p in body.iter(f"{_W}p") if next(p.iterancestors(_FALLBACK), None) is None)


def _runs(paragraph: Element) -> Iterator[Element]:
    """With tracked changes accepted."""
    return (
        run
        for run in paragraph.iter(f"{_W}r")
        if next(run.iterancestors(f"{_W}p", f"{_W}del", f"{_W}moveFrom")) is paragraph and not _is_on(run, "vanish")
    )


def _joined(runs: Iterable[Element]) -> str:
    return "".join(
        part.text or "" if part.tag == f"{_W}t" else _SIGNS.get(part.tag, "") for run in runs for part in run
    )


def _text(paragraph: Element) -> str:
    text = ""
    for position, group in groupby(_runs(paragraph), lambda run: _setting(run, "rPr", "vertAlign")):
        words = _joined(group)
        text += superscript(text, words) if position == "superscript" else words
    return one_line(text)


def _emphasised(paragraph: Element) -> tuple[str, ...]:
    def stands_out(run: Element) -> bool:
        return _is_on(run, "b") or _is_on(run, "i") or _setting(run, "rPr", "rStyle") in ("Strong", "Emphasis")

    return tuple(_joined(group) for is_marked, group in groupby(_runs(paragraph), stands_out) if is_marked)


def _is_on(run: Element, name: str) -> bool:
    return _setting(run, "rPr", name) not in ("", "0", "false")


def _setting(element: Element, group: str, name: str) -> str:
    setting = element.find(f"{_W}{group}/{_W}{name}")
    return "" if setting is None else setting.get(f"{_W}val", "true")


def _level(style: str) -> int:
    heading = re.fullmatch(r"heading (\d)", style)
    return int(heading[1]) if heading else 0
