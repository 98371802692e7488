"""Finding the reference list, whose titles and names would pass for the document's own terms."""

import re
from collections.abc import Sequence

from kg.documents.citation import citations_in
from kg.documents.prose import CAPTION, Paragraph

_NUMBER = r"(?:[\dIVX]{1,4}[.)]?\s{1,4})?"
REFERENCES = re.compile(
    rf"[#*\s]{{0,8}}{_NUMBER}(?:references?(?: cited| list| and notes)?|notes and references|bibliography"
    r"|(?:literature|works) cited|cited literature|literatur(?:verzeichnis)?|références|bibliographie|referencias"
    r"|referências|bibliograf[ií]a|参考文献)[:.*\s]{0,8}",
    re.IGNORECASE,
)
BACK_MATTER = re.compile(
    rf"[#*\s]{{0,8}}(?:{_NUMBER}|[A-Z]\.? )(?:appendi(?:x|ces)|annex|supplement(?:ary|al)|supporting information"
    r"|acknowledge?ments?|glossary|(?:online )?methods$|figure (?:legends|captions))\b",
    re.IGNORECASE,
)
_OPENS_ENTRY = re.compile(
    r"\[[\w+ ,.]{1,24}]\s|\d{1,3}[.)]\s.{3,200}?[.,]\s"
    r"|(?:[-•*] |\d{1,3} )?[A-ZÀ-Þ][\w'’-]+(?:, [A-Z]\.| [A-Z]{1,3}[.,])|(?:[A-Z]\. ?){1,3}[A-Z][\w'’-]+[.,]"
)
_SOURCE = re.compile(r"\b(?:1[5-9]|20)\d\d[a-z]?\b|\bdoi\b|https?://|\bPMID|\bISBN|\bin press\b", re.IGNORECASE)
_LONGEST_BREAK = 400  # characters between two entries that look like none
_OPENING_CHARACTERS = 5000


def without_references(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """What follows the list stays, and so does a section "References" that lists none."""
    kept, position = [], 0
    while position < len(paragraphs):
        end = _end_of_list(paragraphs, position) if REFERENCES.fullmatch(paragraphs[position].text) else None
        if end is None:
            kept.append(paragraphs[position])
        else:
            kept += [paragraph for paragraph in paragraphs[position:end] if CAPTION.match(paragraph.text)]
        position = end or position + 1
    return kept


def own_citations(paragraphs: Sequence[Paragraph]) -> list[str]:
    """Those that the opening gives, before any reference list."""
    opening = ""
    for paragraph in paragraphs:
        if len(opening) > _OPENING_CHARACTERS or REFERENCES.fullmatch(paragraph.text):
            break
        opening += paragraph.text[:_OPENING_CHARACTERS] + "\n"
    return citations_in(opening)


def _end_of_list(paragraphs: Sequence[Paragraph], heading: int) -> int | None:
    end, since_entry, level = None, 0, paragraphs[heading].level
    for position in range(heading + 1, len(paragraphs)):
        text, is_heading = paragraphs[position].text, paragraphs[position].level > 0
        if BACK_MATTER.match(text) or (is_heading and not 0 < level < paragraphs[position].level):
            return position if end and level else end
        if CAPTION.match(text):
            continue
        if _is_entry(text) or (end == position and not text[0].isupper()):
            end, since_entry = position + 1, 0
        elif (since_entry := since_entry + len(text)) > _LONGEST_BREAK:
            return end
    # Under a marked heading, the odd last entry goes with the rest.
    return len(paragraphs) if end and level else end


def _is_entry(text: str) -> bool:
    """Beside prose that mentions a year, an entry is dense with punctuation."""
    is_dense = len(re.findall(r"[.,;:()/]", text)) > max(1, 0.2 * len(text.split()))
    return bool(_OPENS_ENTRY.match(text) or (is_dense and _SOURCE.search(text)))
