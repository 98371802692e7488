"""Two phrases of a sentence, and the ways to read them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kg.errors import ContentError
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM

NONE = "none"
Span = tuple[int, int]
_MARK = re.compile(r"</?e[12]>", re.IGNORECASE)


class Reading(NamedTuple):
    relation: str
    reversed: bool = False  # the second phrase is the subject

    def __str__(self) -> str:
        return f"{self.relation} reversed" if self.reversed else self.relation


READINGS = (
    Reading(NONE),
    Reading(IS_A),
    Reading(IS_A, True),
    Reading(PART_OF),
    Reading(PART_OF, True),
    Reading(RELATED_TO),
    Reading(RELATED_TO, True),
    Reading(SYNONYM),
)


@dataclass(frozen=True)
class Pair:
    text: str
    first: Span
    second: Span
    subject_last: bool = False  # for data that gives each pair's direction, and asks only for the relation

    def __post_init__(self) -> None:
        if not 0 <= self.first[0] <= self.first[1] <= self.second[0] <= self.second[1] <= len(self.text):
            raise ValueError(f"The spans {self.first} and {self.second} do not follow each other in {self.text!r}.")

    @property
    def pieces(self) -> tuple[str, str, str, str, str]:
        """What stands before, the first phrase, what stands between, the second phrase, and the rest."""
        text, (a, b), (c, d) = self.text, self.first, self.second
        return text[:a], text[a:b], text[b:c], text[c:d], text[d:]


class Example(NamedTuple):
    pair: Pair
    reading: Reading

    @classmethod
    def of(cls, text: str, subject: Span, relation: str, target: Span) -> "Example":
        return cls(Pair(text, min(subject, target), max(subject, target)), Reading(relation, target < subject))


def unmarked(marked: str) -> tuple[str, Span, Span]:
    """The text without its marks, and the spans of <e1> and <e2>."""
    marks = [mark.lower() for mark in _MARK.findall(marked)]
    one, two = ["<e1>", "</e1>"], ["<e2>", "</e2>"]
    if marks not in (one + two, two + one):
        raise ContentError("the sentence must hold <e1>…</e1> and <e2>…</e2>, once each and apart.")
    before, first, between, second, after = _MARK.split(marked)
    if not first.strip() or not second.strip():
        raise ContentError("a marked phrase is empty.")
    start = len(before + first + between)
    spans = (len(before), len(before + first)), (start, start + len(second))
    return before + first + between + second + after, *(spans if marks[:2] == one else spans[::-1])
