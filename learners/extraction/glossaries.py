"""The entries of glossaries and definition lists: a term, and then its definition without a verb between them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Span

from learners.extraction.introductions import is_entry

_TERM = r"[^\W\d_][\w'’-]*(?: [\w'’-]+){0,5}?"
_AFTER_TERM = r"(?: \([^()]{1,40}\))?"
_IN_LINE = re.compile(rf"({_TERM}){_AFTER_TERM}(?::| [-–—]|—) ?(?:\([^()]{{1,60}}\) )?(?=\w)")
_ALONE = re.compile(rf"({_TERM}){_AFTER_TERM}[.:]?")
_LINES = re.compile(rf"\S.*(?:\n(?![ \t]*{_IN_LINE.pattern}).*)*")
_REFERENCE = re.compile(rf"see (?!also )({_TERM})\.?", re.IGNORECASE)
_ALSO_CALLED = re.compile(rf"Also (?:called|known as) (?:an? |the )?({_TERM})\.")
_HEADING = re.compile(r"\b(?:glossary|definitions|terminology|terms|vocabulary)\b", re.IGNORECASE)
# A structured abstract looks much the same: "Design: a trial. Setting: two hospitals."
_SECTION = re.compile(r"(?:background|objective|design|setting|method|result|conclusion)s?", re.IGNORECASE)
_SHORT, _LONG = 3, 8  # entries that make a glossary, with a heading or a document of its own, and without
_WIDEST_GAP = 4  # sentences


class GlossaryEntry(NamedTuple):
    """The span of its term in the document, and the number of its definition's first token in its sentence."""

    start: int
    end: int
    first_word: int
    in_glossary: bool = False  # Any other is mostly a caption or a heading.
    alias: str = ""  # another name that it gives
    is_reference: bool = False  # It says no more than "See …".


def entries_of(paragraph: re.Match[str]) -> list[re.Match[str]]:
    """If most of its lines start an entry, each of those. Else the paragraph itself."""
    parts = list(_LINES.finditer(paragraph.string, *paragraph.span()))
    return parts if len(parts) >= _SHORT and 3 * len(parts) > paragraph[0].count("\n") else [paragraph]


def find_entries(sentences: Sequence[tuple[int, int, Span]], text: str) -> dict[int, GlossaryEntry]:
    """By the number of the sentence that has the definition. Each sentence comes with its span in the text."""
    possible, found = dict(_possible(sentences, text)), dict[int, GlossaryEntry]()
    for run in _runs(list(possible)):
        sure = [number for number in run if is_entry(sentences[number][2][possible[number].first_word :])]
        before = text[max(possible[run[0]].start - 80, 0) : possible[run[0]].start]
        is_announced = _HEADING.search(before) or (run[0] <= 2 and len(sentences) - run[-1] <= _WIDEST_GAP)
        sections = sum(bool(_SECTION.fullmatch(text, *possible[number][:2])) for number in run)
        if sections < 2 and 2 * len(sure) >= len(run) >= (_SHORT if is_announced else _LONG):
            found |= {number: _of_glossary(possible[number], sentences[number : number + 2]) for number in run}
        else:
            found |= {number: possible[number] for number in sure if not possible[number].first_word}
    return found


def _of_glossary(entry: GlossaryEntry, sentences: Sequence[tuple[int, int, Span]]) -> GlossaryEntry:
    """`sentences` are its definition's and the next."""
    reference = _REFERENCE.fullmatch(sentences[0][2][entry.first_word :].text)
    alias = reference or _ALSO_CALLED.fullmatch(sentences[-1][2].text)
    return entry._replace(in_glossary=True, alias=alias[1] if alias else "", is_reference=bool(reference))


def _possible(sentences: Sequence[tuple[int, int, Span]], text: str) -> Iterator[tuple[int, GlossaryEntry]]:
    alone = None  # the term that was all of the sentence before
    for number, (start, end, tokens) in enumerate(sentences):
        match, opens = _IN_LINE.match(tokens.text), not tokens.start
        word = match and next((t.i - tokens.start for t in tokens if t.idx - tokens.start_char >= match.end()), 0)
        if match and word and opens and text.startswith(match[1], start):
            yield number, GlossaryEntry(start, start + len(match[1]), word)
            alone = None
        elif alone and not (opens and len(tokens) < _SHORT):
            yield number, GlossaryEntry(*alone.span(1), 0)
            alone = None
        else:
            alone = _ALONE.fullmatch(text, start, end) if opens else None


def _runs(numbers: Sequence[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number - runs[-1][-1] <= _WIDEST_GAP:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs
