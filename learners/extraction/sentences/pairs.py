"""Two phrases of a sentence, and the relations that it may state between them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from kg.errors import ContentError
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM

NONE = "none"
Span = tuple[int, int]
_MARK = re.compile(r"</?e[12]>", re.IGNORECASE)


class RelationLabel(NamedTuple):
    """A relation and its direction."""

    relation: str
    reversed: bool = False  # the second phrase is the subject

    def __str__(self) -> str:
        return f"{self.relation} reversed" if self.reversed else self.relation


RELATION_LABELS = (
    RelationLabel(NONE),
    RelationLabel(IS_A),
    RelationLabel(IS_A, True),
    RelationLabel(PART_OF),
    RelationLabel(PART_OF, True),
    RelationLabel(RELATED_TO),
    RelationLabel(RELATED_TO, True),
    RelationLabel(SYNONYM),
)


@dataclass(frozen=True)
class PhrasePair:
    """A sentence with the spans of two phrases, in the order of the text."""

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


class LabelledPair(NamedTuple):
    """A pair of phrases with its true label, to train or test on."""

    pair: PhrasePair
    label: RelationLabel

    @classmethod
    def of(cls, text: str, subject: Span, relation: str, target: Span) -> "LabelledPair":
        return cls(
            PhrasePair(text, min(subject, target), max(subject, target)), RelationLabel(relation, target < subject)
        )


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
