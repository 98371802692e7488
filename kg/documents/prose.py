"""What every reader gives, and how it becomes a document."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from kg.documents.citation import one_of_each
from kg.documents.document import Document
from kg.documents.limits import MAX_CHARACTERS, TOO_LONG
from kg.errors import ContentError
from kg.model.names import normalise

CAPTION = re.compile(r"(?:Supplementary )?(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Box) ?[A-Z]?[\dIVX]+ ?[.:|]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f]")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_TITLE_WITHIN = 30  # paragraphs
_LONGEST_EMPHASIS = 60  # characters. More is a stressed remark, and no term.
_CITATION_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*∗†‡§¶]+)(?:[\s,;–−\-\[\]*∗†‡§¶]+\d{0,3}){0,40}+[\])]?|[,–]|\[[a-z ]+]")
_POWER_OF = re.compile(r"(?<!\w)(?:[\d.]*\d|\d*[kcdmnµμ]?m|ft|[a-zRχ])$")
_POWERS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


@dataclass(frozen=True)
class Paragraph:
    """A block of running text, or a heading."""

    text: str
    level: int = 0  # of a heading, from 1 for the highest
    pages: tuple[tuple[int, int], ...] = ()  # as in a Document
    emphasised: tuple[str, ...] = ()  # what it has in bold or italic type


def legible(text: str) -> str:
    """Without ligatures, odd spaces and invisible characters, which hide a word from every search."""
    spelt_out = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _SPACES.sub(" ", spelt_out).replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str) -> str:
    return " ".join(legible(text).split())


def superscript(before: str, raised: str) -> str:
    """What stands for raised text after `before`: nothing for a citation mark, and else the text, as in "Ca2+"."""
    mark, before = raised.strip(), before[-20:]
    if re.fullmatch(r"[-−]?\d{1,2}", mark) and _POWER_OF.search(before) and not re.search(r"\b\d{4}$", before):
        return raised.translate(_POWERS)
    if mark.isdigit() and not before[-1:].strip("([ \n"):  # an isotope, or the number of a footnote or an address
        return raised + " " * (len(mark) == 1)
    is_charge = bool(re.fullmatch(r"\d[-−–]", mark))
    if _CITATION_MARK.fullmatch(mark) and not is_charge:
        return " " * raised[-1].isspace()
    return raised


def compose(
    name: str, paragraphs: Sequence[Paragraph], title: str = "", citations: Sequence[str] = (), is_row: bool = False
) -> Document:
    """The title comes first, unless the opening holds it already."""
    title, paragraphs = one_line(title), [paragraph for paragraph in paragraphs if paragraph.text]
    if title and not any(_opens_with(paragraph.text, title) for paragraph in paragraphs[:_TITLE_WITHIN]):
        paragraphs.insert(0, Paragraph(title, 1, paragraphs[0].pages[:1] if paragraphs else ()))
    pages: list[tuple[int, int]] = []
    start = 0
    for paragraph in paragraphs:
        for offset, page in paragraph.pages:
            if not pages or pages[-1][1] != page:
                pages.append((start + offset, page))
        start += len(paragraph.text) + 2
    text = "\n\n".join(paragraph.text for paragraph in paragraphs)
    if len(text) > MAX_CHARACTERS:
        raise ContentError(TOO_LONG)
    first, *others = one_of_each(citations) or [""]
    phrases = (one_line(phrase).strip(" .,:;") for p in paragraphs if not p.level for phrase in p.emphasised)
    emphasised = dict.fromkeys(phrase for phrase in phrases if 2 < len(phrase) <= _LONGEST_EMPHASIS)
    return Document(name, text, first, title, tuple(pages), tuple(others), is_row, tuple(emphasised))


def _opens_with(text: str, title: str) -> bool:
    """As a line or a sentence of its own: "Pugs are dogs" does not hold the title "Pugs"."""
    bare = title.rstrip(".")
    if text.startswith(bare) and re.match(r"[.?!:](\s|$)|\n|$", text[len(bare.rstrip("?!")) :][:2]):
        return True
    return len(text) < 2 * len(title) + 10 and normalise(text) == normalise(title)
