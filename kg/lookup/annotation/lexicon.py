"""The names of one language, indexed by their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from copy import copy
from functools import cached_property
from itertools import accumulate, chain, combinations
from typing import NamedTuple, TypeVar

from kg.lookup.annotation.languages import LONGEST_WORD, Language, Word
from kg.lookup.annotation.passage import has_unspaced, words_in
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import EXACT, Name
from kg.model.names import unqualified

K = TypeVar("K")
V = TypeVar("V")
SAME_MEANING = ("label", EXACT)
_MOST_ENTRIES, _MOST_UNITED = 200_000, 1500
_NONE = frozenset[str]()
MOST_WORDS = 100  # of a name
MOST_REWORDED = 6  # words of a name that is found in another order
_MOST_TO_LEARN_FROM = 4  # words. Longer synonyms differ in one word by chance.
_MOST_ALIKE = 20  # names of one concept that differ in the same word
# Two words stand for each other if several concepts have a name with each: that share of the rarer one's names.
_LEAST_SHARE, _LEAST_SHARE_OF_TWO = 0.02, 0.1
_SAME_FOR_EACH_DIFFERENT = 2  # concepts that show it, for each pair that the two words tell apart
_LEAST_TO_OMIT, _LEAST_SHARE_TO_OMIT = 20, 0.1


class BagOfRoots(NamedTuple):
    """A name with its words' roots, by which it is found in any order."""

    name: Name
    roots: tuple[str, ...]


class LexiconEntry(NamedTuple):
    """A text's word with all that is asked about it, since one look-up is quicker than four."""

    stem: str
    form: str
    root: str
    is_stopword: bool
    is_name: bool
    begins_name: bool
    variants: tuple[str, ...]  # its root and the substitutes, if a name has it
    cooccurring: Set[str]  # the roots that share a name with one of those. Few neighbours in a text do.


def bag_hash(roots: Iterable[str]) -> int:
    """The same in any order, and changed by one sum when a word is replaced. A link adds nothing."""
    return sum(map(hash, roots))


def shift_of(root: str, other: str) -> int:
    return hash(other) - hash(root)


class NameLexicon:
    """The names of one language, indexed by their words. It never changes, so threads share it."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.spelt: dict[str, tuple[Name, ...]] = {}  # by the forms of their words, run together
        self.prefixes: set[str] = set()  # of those keys, and of some that have gone
        self.bags: dict[int, tuple[BagOfRoots, ...]] = {}  # by the hash of their roots
        self.roots: Counter[str] = Counter()
        self._bags_with: dict[str, tuple[BagOfRoots, ...]] = {}
        self._neighbours: dict[str, frozenset[str]] = {}  # the roots that share a bag with each, or once did
        self._swaps: Counter[tuple[str, str]] = Counter()  # of concepts whose names differ in just these roots
        self._counted_contrasts: dict[tuple[str, str], int] = {}
        self._entries: dict[str, LexiconEntry] = {}

    def changed(self, old: Iterable[Sequence[Name]], new: Iterable[Sequence[Name]]) -> "NameLexicon":
        """Each member is all the names of one concept."""
        lexicon = NameLexicon(self.language)
        for part in (
            "spelt",
            "prefixes",
            "bags",
            "roots",
            "_bags_with",
            "_neighbours",
            "_swaps",
            "_counted_contrasts",
        ):
            setattr(lexicon, part, copy(getattr(self, part)))
        lexicon._index(old, -1)
        lexicon._index(new, 1)
        return lexicon

    def read(self, spellings: Sequence[str]) -> list[LexiconEntry]:
        known = self._entries.get
        return [known(spelling) or self._entry(spelling) for spelling in spellings]

    def words_of(self, name: Name) -> list[Word]:
        return self.language.words(words_in(name.text))

    @cached_property
    def substitutes(self) -> dict[str, dict[int, str]]:
        """Roots that the synonyms show to mean the same, as in "renal cyst" and "kidney cyst".

        Each is keyed by what it adds to a bag's hash when it takes the other's place.
        """
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for (one, other), count in self._swaps.items():
            if count < 2 or not one:
                continue
            if count < (_LEAST_SHARE if count > 2 else _LEAST_SHARE_OF_TWO) * min(self.roots[one], self.roots[other]):
                continue
            if count >= _SAME_FOR_EACH_DIFFERENT * self._contrasts(one, other):
                found[one][shift_of(one, other)] = other
                found[other][shift_of(other, one)] = one
        return dict(found)

    @cached_property
    def optional(self) -> list[str]:
        """Roots that the synonyms often do without, as in "abnormal rib morphology" and "rib abnormality"."""
        counts = {root: count for root in self.roots if (count := self._swaps.get(("", root), 0)) >= _LEAST_TO_OMIT}
        return sorted(root for root, count in counts.items() if count >= _LEAST_SHARE_TO_OMIT * self.roots[root])

    def has_phrase(self, roots: Sequence[str]) -> bool:
        """Whether some name has these words side by side."""
        phrase = f" {' '.join(roots)} "
        bags = min((self._bags_with.get(root, ()) for root in roots if root), key=len)
        return any(phrase in f" {' '.join(bag.roots)} " for bag in bags)

    def _entry(self, spelling: str) -> LexiconEntry:
        word, neighbours = self.language.word(spelling), self._neighbours
        variants: tuple[str, ...] = ()
        cooccurring: Set[str] = neighbours.get(word.root, _NONE)
        if cooccurring:
            variants = (word.root, *self.substitutes.get(word.root, {}).values())
        if variants[1:]:  # it only sifts, so all roots will do where the union would take long
            sets = [neighbours[root] for root in variants]
            cooccurring = _NONE.union(*sets) if sum(map(len, sets)) < _MOST_UNITED else neighbours.keys()
        entry = LexiconEntry(*word, word.form in self.spelt, word.form in self.prefixes, variants, cooccurring)
        if len(spelling) <= LONGEST_WORD:
            if len(self._entries) >= _MOST_ENTRIES:
                self._entries.clear()
            self._entries[spelling] = entry
        return entry

    def _contrasts(self, one: str, other: str) -> int:
        """How many pairs of concepts these two roots tell apart."""
        if (one, other) not in self._counted_contrasts:
            rare, common = sorted((one, other), key=lambda root: len(self._bags_with[root]))
            shift = shift_of(rare, common)
            codes = {code for bag in self._bags_with[rare] if (code := bag_hash(bag.roots)) + shift in self.bags}
            pairs = {(self._concepts(code), self._concepts(code + shift)) for code in codes}
            self._counted_contrasts[one, other] = sum(ones.isdisjoint(others) for ones, others in pairs)
        return self._counted_contrasts[one, other]

    def _concepts(self, code: int) -> frozenset[str]:
        return frozenset(bag.name.concept for bag in self.bags[code])

    def _index(self, concepts: Iterable[Sequence[Name]], sign: int) -> None:
        spelt, bags, roots, swaps = defaultdict(list), defaultdict(list), list[str](), list[tuple[str, str]]()
        for names in concepts:
            alike = {}
            for name in names:
                text = unqualified(name.text) if name.text[-1:] == ")" else name.text
                if not 0 < len(words := self.language.words(words_in(text))) <= MOST_WORDS:
                    continue
                _, forms, own, stopword = zip(*words, strict=True)
                # One Han character is a word, and one letter is not.
                if (all(stopword) and not is_acronym(text)) or (len(text) == 1 and text < "\u3400"):
                    continue
                spelt["".join(forms)].append(name)
                self.prefixes.update(accumulate(forms))
                roots += own
                # In another order, "to" and "without" would say something else. So would characters.
                links = own.count("")
                is_plain = text is name.text and sum(stopword) == links + own.count("a") and not has_unspaced(text)
                if is_plain and len(own) - links <= MOST_REWORDED:
                    bags[code := bag_hash(own)].append(BagOfRoots(name, own))
                    if len(own) - links <= _MOST_TO_LEARN_FROM:
                        alike[code] = own
            swaps += set(_swaps_between(alike)) if len(alike) > 1 else ()
        bags_with = defaultdict(list)
        for bag in chain.from_iterable(bags.values()):
            for root in filter(None, set(bag.roots)):
                bags_with[root].append(bag)
        for root, own_bags in bags_with.items():
            self._neighbours[root] = self._neighbours.get(root, frozenset()).union(*(bag.roots for bag in own_bags))
        self._counted_contrasts = {
            pair: count for pair, count in self._counted_contrasts.items() if bags_with.keys().isdisjoint(pair)
        }
        _put(self._bags_with, bags_with, sign)
        _put(self.spelt, spelt, sign)
        _put(self.bags, bags, sign)
        _count(self.roots, roots, sign)
        _count(self._swaps, swaps, sign)


def _swaps_between(names: dict[int, tuple[str, ...]]) -> Iterator[tuple[str, str]]:
    """The roots in which two names differ, if they differ in no others."""
    rests = defaultdict(list, {code: [""] for code in names})
    for code, roots in names.items():
        for root in set(roots):
            if root and code != hash(root):
                rests[code - hash(root)].append(root)
    for rivals in rests.values():
        if 1 < len(rivals) <= _MOST_ALIKE:
            yield from combinations(sorted(rivals), 2)


def _put(index: dict[K, tuple[V, ...]], entries: dict[K, list[V]], sign: int) -> None:
    for key, values in entries.items():
        if sign > 0:
            index[key] = (*index.get(key, ()), *values)
        elif rest := set(index.pop(key)).difference(values):
            index[key] = tuple(rest)


def _count(counts: Counter[K], items: list[K], sign: int) -> None:
    if sign > 0:
        counts.update(items)
    else:
        counts.subtract(items)
        for item in set(items):
            if not counts[item]:
                del counts[item]
