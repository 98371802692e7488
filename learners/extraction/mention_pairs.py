"""The pairs of concepts, or of a new term and a concept, that sentences mention close together."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from itertools import combinations

from kg.lookup.annotation.words import stem
from learners.extraction.annotation import TermMention, are_near
from learners.extraction.corpus import Corpus, Support, TextLocation
from learners.extraction.sentences.patterns import tokens

_MOST_WORDINGS = 12  # that are kept for a pair
_LONGEST_WORDING = 10


@dataclass(slots=True)
class PairInText:
    """How the documents speak of a subject together with an object."""

    support: Support = field(default_factory=Support)  # the nearest mentions first
    sentences: int = 0
    listed: int = 0  # times that they are members of one list
    wordings: list[tuple[str, ...]] = field(default_factory=list)  # with S and O for the two, and X for other mentions


class MentionPairs:
    """By subject and object. A subject is a concept or the key of one of `terms`, and an object is a concept."""

    def __init__(self, corpus: Corpus, terms: Container[str] = ()) -> None:
        self.pairs: dict[tuple[str, str], PairInText] = {}
        self.mentions = Counter[str]()
        for document, sentences in enumerate(corpus.mentions):
            text = corpus.text(document) if sentences else ""
            for sentence, mentions in sentences.items():
                names = [one.concept or (one.key if one.key in terms else "") for one in mentions]
                self.mentions.update(set(names))
                for first, second in combinations([at for at, name in enumerate(names) if name], 2):
                    if names[first] != names[second] and are_near(mentions, first, second):
                        words = tuple(_wording(text, corpus.span(document, sentence), mentions, first, second))
                        location = TextLocation(document, sentence, (mentions[first][:2], mentions[second][:2]))
                        is_listed = mentions[first].list_id == mentions[second].list_id
                        if mentions[second].concept:
                            self._add(names[first], names[second], location, words, is_listed=is_listed)
                        if mentions[first].concept:
                            words = tuple({"S": "O", "O": "S"}.get(word, word) for word in words)
                            location = location._replace(marks=location.marks[::-1])
                            self._add(names[second], names[first], location, words, is_listed=is_listed)

    def _add(
        self, subject: str, target: str, location: TextLocation, words: tuple[str, ...], *, is_listed: bool
    ) -> None:
        pair = self.pairs.get((subject, target)) or self.pairs.setdefault((subject, target), PairInText())
        pair.support.add(location, 0.01 if is_listed else 1 / len(words))
        pair.sentences += 1
        pair.listed += is_listed
        if len(pair.wordings) < _MOST_WORDINGS:
            pair.wordings.append(words)


def _wording(text: str, span: tuple[int, int], mentions: list[TermMention], first: int, second: int) -> Iterator[str]:
    """The words from the one before the first mention to the one after the second. The rest of a list is left out."""
    one, other = mentions[first], mentions[second]
    yield ("^", *tokens(text[max(span[0], one.start - 24) : one.start]))[-1]
    yield "S"
    between: list[str] = []
    for at in range(first, second):
        this, following = mentions[at], mentions[at + 1]
        if this.list_id != following.list_id or one.list_id == other.list_id:
            between += [stem(word) for word in tokens(text[this.end : following.start]) if word != "the"]
            name = stem(text[following.start : following.end].lower())
            between += [name if name in ("part", "kind", "type") else "X"] * (following.list_id != other.list_id)
    half = _LONGEST_WORDING // 2
    yield from between if len(between) <= _LONGEST_WORDING else (*between[:half], "…", *between[-half:])
    yield "O"
    yield (*tokens(text[other.end : min(span[1], other.end + 24)]), "$")[0]
