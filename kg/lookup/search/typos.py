"""What a query may have meant, by the words that the ontology's names have."""

from collections.abc import Iterator
from itertools import combinations
from os.path import commonprefix

from kg.model.search_keys import UNSPACED
from kg.storage.derived.name_index import NameIndex

_MOST_WORDS = 12  # in a query that is corrected
_MOST_CORRECTIONS = 30  # of a word
_LONGEST_WORD = 60
# In letters, the shortest words that may have one typo, two, and one although they are found as they stand.
_ONE_TYPO, _TWO_TYPOS, _ALWAYS_CHECKED = 3, 6, 5
_SHORTEST_RUN = 4  # of unspaced characters, that may have a wrong one


class TypoCorrector:
    """Suggests words of the ontology's names for the misspelt ones of a query."""

    def __init__(self, names: NameIndex) -> None:
        self._names = names

    def keys_near(self, key: str) -> Iterator[str]:
        """The key with one letter or space corrected."""
        words = key.split()
        for place, word in enumerate(words if len(words) <= _MOST_WORDS else ()):
            before, after = words[:place], words[place + 1 :]
            if len(word) >= _ALWAYS_CHECKED or not self._names.has_word(word):
                yield from (" ".join([*before, other, *after]) for other in self._one_away(word) + self._split(word))
            if after and _may_part(word, after[0]):
                yield " ".join([*before, word + after[0], *after[1:]])

    def corrections(self, terms: list[str]) -> Iterator[list[list[str]]]:
        """Choices for `NameIndex.holding`, from the likeliest to the boldest."""
        if len(terms) > _MOST_WORDS:
            return
        runs, words = ([term for term in terms if bool(UNSPACED.match(term)) == wanted] for wanted in (True, False))
        characters = [[character] for character in dict.fromkeys(" ".join(runs).split())]
        corrected = [[f"{word}*"] if self._names.words_starting(word, 1) else self._corrected(word) for word in words]
        if all(corrected):
            yield corrected + characters
        for place in range(1, len(words)):
            joined = words[place - 1] + words[place]
            if _may_part(words[place - 1], words[place]) and self._names.words_starting(joined, 1):
                yield [[f"{word}*"] for word in (*words[: place - 1], joined, *words[place + 1 :])] + characters
        if all(corrected):
            # A typo may make another word.
            yield [[*known, *self._one_away(word)] for word, known in zip(words, corrected, strict=True)] + characters
            if _SHORTEST_RUN <= len(characters) <= _MOST_WORDS:
                # All but one are there when one of every two is.
                yield corrected + [one + other for one, other in combinations(characters, 2)]

    def _corrected(self, word: str) -> list[str]:
        return (self._one_away(word) or self._split(word) or self._farther(word))[:_MOST_CORRECTIONS]

    def _one_away(self, word: str) -> list[str]:
        """One typo cannot change what stands on both sides of the middle letter, nor both first letters."""
        if not _may_be_mistyped(word, _ONE_TYPO):
            return []
        middle = len(word) // 2
        near = self._names.words_with(word[:middle], word[middle + 1 :], len(word) - 1, len(word) + 1)
        near = [other for other in near if word[0] in other[:2] or word[1] in other[:2]]
        return [other for other in near if other != word and _is_within(word, other, 1)]

    def _farther(self, word: str) -> list[str]:
        """Words that are two typos away, or else that it begins with one typo."""
        if not _may_be_mistyped(word, _TWO_TYPOS):
            return []
        size = len(word)
        near = self._names.words_with(word[:3], word[-3:], size - 2, size + 2)
        return [other for other in near if _is_within(word, other, 2)] or [
            other
            for other in self._names.words_starting(word[:3])
            if any(_is_within(word, other[:end], 1) for end in (size - 1, size, size + 1))
        ]

    def _split(self, word: str) -> list[str]:
        halves = ((word[:place], word[place:]) for place in range(2, min(len(word) - 1, _LONGEST_WORD)))
        return [" ".join(pair) for pair in halves if _may_part(*pair) and all(map(self._names.has_word, pair))]


def _may_be_mistyped(word: str, shortest: int) -> bool:
    """Another number is another thing."""
    return shortest <= len(word) <= _LONGEST_WORD and not any(map(str.isdigit, word))


def _may_part(one: str, other: str) -> bool:
    """Whether a space between them may be a typo. Within a number it is none."""
    return not (one[-1] + other[0]).isdigit()


def _is_within(one: str, other: str, typos: int) -> bool:
    """A typo changes, adds or drops a letter, or swaps two. Loading rapidfuzz takes longer than a search."""
    if not typos or abs(len(one) - len(other)) > typos:
        return one == other
    same = len(commonprefix([one, other]))  # noqa: RUF071
    one, other = one[same:], other[same:]
    rests = [(one[1:], other[1:]), (one[1:], other), (one, other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return any(_is_within(*pair, typos - 1) for pair in rests)
