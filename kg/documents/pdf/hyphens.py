"""Telling a hyphen that only breaks a word at the end of a line from one that belongs to it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
# English words that begin or end a compound far more often than they are a syllable.
_FIRST = set("non self well half cross long short high low large small two three four five wild open full real".split())
_LAST = {
    *"associated based binding bound dependent derived driven free independent induced known level like linked".split(),
    *"activated containing controlled deficient encoding expressing producing regulated sensitive".split(),
    *"mediated negative old oriented positive related resistant rich scale shaped specific term type up".split(),
}
_PREFIXES = set("an be con de dis down for in inter out over pre pro re sub super there to un under up with".split())
_ENDINGS = set("able age ally ate est ing ion ions ised ized less man ment ness self ship some ward wise".split())
_SOLID = set("nonetheless nonsense longevity longitude longitudinal highlight highlights shortcut reality".split())


class Dehyphenator:
    """Joins words that a line's end has broken, by how the document spells them elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.lower())[is_broken:]
            is_broken = line.endswith("-")
            for parts in (word.split("-") for word in words[: len(words) - is_broken]):
                self._counts.update(map(_stem, parts))
                self._counts.update(_stem(f"{one}-{other}") for one, other in pairwise(parts))

    def joint(self, line: str, following: str) -> str | None:
        """What stands between two lines, or None if the hyphen that ends the first goes."""
        before, after = re.search(r"(-?)(\w+)-$", line[-80:]), re.match(r"(\w+)(-?)", following)
        if before is None or after is None:
            return "" if re.search(r"\S[-–—/]$", line[-2:]) else " "
        if after[1] in ("and", "or") and not self._count(before[2] + after[1]):  # "pre- and postnatal"
            return " " if re.match(r"\w+ \w", following) and self._is_suspended(before[2], following) else None
        return "" if self._is_compound(before[2], after[1], bool(before[1] or after[2])) else None

    def _is_suspended(self, first: str, following: str) -> bool:
        return first.lower() in _PREFIXES | _FIRST or "-" in following.split()[1] or self._count(first) > 0

    def _is_compound(self, first: str, last: str, has_other_hyphen: bool) -> bool:
        solid, hyphenated = self._count(first + last), self._count(f"{first}-{last}")
        if solid or hyphenated:
            return hyphenated > solid
        if first.isupper() and last.isupper() and (first + last).isalpha():  # a heading in capitals
            return bool(self._count(first) and self._count(last))
        if not (last[0].islower() and first[-1].islower()) or len(first) == 1 or not first.isalpha():
            return True
        first = first.lower()
        if last in _ENDINGS or first + last in _SOLID or (first in _PREFIXES and not has_other_hyphen):
            return False
        if (first in _FIRST and len(last) > 3) or (last in _LAST and (len(first) > 5 or self._count(first) > 0)):
            return True
        known = [self._count(part) > 0 for part in (first, last)]
        return any(known) if has_other_hyphen else all(known) and min(len(first), len(last)) > 3

    def _count(self, word: str) -> int:
        return self._counts[_stem(word.lower())]


def _stem(word: str) -> str:
    return word.removesuffix("s") if len(word) > 4 else word
