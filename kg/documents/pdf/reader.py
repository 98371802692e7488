"""A PDF as a document."""

import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2

from kg.documents.citation import doi_in
from kg.documents.document import Document
from kg.documents.limits import MAX_CHARACTERS, MAX_PAGES, TOO_LONG
from kg.documents.pdf.columns import columns_of
from kg.documents.pdf.glyphs import Run, read_runs
from kg.documents.pdf.hyphens import Dehyphenator
from kg.documents.pdf.margins import split_margins
from kg.documents.pdf.paragraphs import grouped, lines_of, paragraph_of
from kg.documents.prose import Paragraph, compose
from kg.documents.references import REFERENCES, own_citations, without_references
from kg.errors import ContentError
from kg.model.names import normalise

_PDFIUM = threading.Lock()  # it is not safe in two threads at once
_STAMP_CHARACTERS = 200  # that a library or a scanner may print on a scanned page
_PLACEHOLDER_TITLE = re.compile(r"^Microsoft |^untitled|\.\w{2,4}$|^\S*$", re.IGNORECASE)


def read_pdf(data: bytes, name: str) -> Document:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            pages, metadata = _pages(pdf), pdf.get_metadata_dict()
    except (pypdfium2.PdfiumError, UnicodeDecodeError) as error:
        raise ContentError("the PDF is damaged, cut off or locked.") from error
    body_size = _body_size(pages)
    pages, margins = split_margins(pages, body_size)
    lines = list(lines_of([(number, column) for number, page in enumerate(pages, 1) for column in columns_of(page)]))
    groups, dehyphenator = grouped(lines, body_size), Dehyphenator(line.text for line in lines)
    sized = [(group[0].size, paragraph_of(group, dehyphenator, body_size)) for group in groups]
    paragraphs = [paragraph for _, paragraph in sized if paragraph.text]
    opening = [(size, paragraph) for size, paragraph in sized if paragraph.pages[0][1] == 1]
    # The DOI often lies at the foot of the first page, which is further down than other formats' openings.
    marked = [p for _, p in opening if re.search("(?i)doi|pmid", p.text) or REFERENCES.fullmatch(p.text)]
    imprint = " ".join([metadata["Subject"], *(run.text for run in margins)])
    citations = [doi_in(imprint), *own_citations(marked)]
    return compose(name, without_references(paragraphs), _title(opening, metadata["Title"], body_size), citations)


def _pages(pdf: Any) -> list[list[Run]]:
    if len(pdf) > MAX_PAGES:
        raise ContentError(f"the PDF has more than the limit of {MAX_PAGES:,} pages. Split it.")
    pages, characters, scanned = [], 0, 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as text:
            if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
                raise ContentError(TOO_LONG)
            pages.append(read_runs(text.raw))
            scanned += text.count_chars() < _STAMP_CHARACTERS and _is_picture(page)
    words = "".join(run.text for page in pages for run in page)
    if not words or (scanned > len(pages) / 2 and characters < _STAMP_CHARACTERS * len(pages)):
        raise ContentError("it holds no text. A scan needs OCR first.")
    if len(re.findall("[\ufffd\ue000-\uf8ff]", words)) > len(words) / 4:
        raise ContentError("its fonts do not say which letters they draw. It needs OCR first.")
    if "\ufffd" in words:  # parts of large brackets, mostly
        return [[replace(r, text=t) for r in page if (t := r.text.replace("\ufffd", "").strip())] for page in pages]
    return pages


def _is_picture(page: Any) -> bool:
    boxes = (image.get_bounds() for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > 0.6 * page.get_width() * page.get_height())


def _body_size(pages: list[list[Run]]) -> float:
    """The size of most text, or a larger one that is common: small print may fill half a paper."""
    characters: Counter[float] = Counter()
    for run in (run for page in pages for run in page):
        characters[run.size] += len(run.text)
    usual, most = characters.most_common(1)[0]
    return max(size for size, count in characters.items() if count >= most / 2 and size < 1.3 * usual)


def _title(opening: list[tuple[float, Paragraph]], stated: str, body_size: float) -> str:
    """The stated title is often a file's name, and the largest print is sometimes the journal's."""
    stated = "" if _PLACEHOLDER_TITLE.search(stated) else stated
    printed = [paragraph.text for _, paragraph in opening if stated and normalise(paragraph.text) == normalise(stated)]
    large = [(size, p.text) for size, p in opening if size > 1.1 * body_size and 3 < len(p.text) < 400]
    largest = max(large, key=lambda entry: entry[0], default=(0, ""))[1]
    return next(filter(None, [*printed, largest if " " in largest else "", stated, largest]), "")
