"""Names in other words: in another order, with a derived or an equivalent word, or sharing words in a list."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, count, pairwise
from operator import attrgetter

from kg.lookup.annotation.languages import ENGLISH
from kg.lookup.annotation.lexicon import MOST_REWORDED, SAME_MEANING, BagOfRoots, LexiconEntry, NameLexicon, bag_hash
from kg.lookup.annotation.matching import Hit, MatchType
from kg.lookup.annotation.passage import Gap, Passage, words_in
from kg.lookup.annotation.words import is_acronym
from kg.model.concept import Name

_MOST_LINKS, _MOST_LISTED = 2, 6
_LEAST_LETTERS = 8
_CONDITION = re.compile(r"(?i)(\w+?)t?ic \1(?:i?a|sis|s?y|(?<=ma))")  # "ataxic ataxia", "cyanotic cyanosis"
_WITHIN_PHRASE = (Gap.SPACE, Gap.HYPHEN)
_ARTICLES, _CONJUNCTIONS = ("a", "an", "the"), ("and", "or")


class ParaphraseMatcher:
    """Finds the names that one passage reorders, rewords or coordinates."""

    def __init__(self, passage: Passage, words: list[LexiconEntry], lexicon: NameLexicon) -> None:
        self._passage, self._words, self._lexicon = passage, words, lexicon

    def beside(self, written: Sequence[Hit]) -> list[Hit]:
        """What the text says beside the names that it has as they are written."""
        taken = {hit.words for hit in written}
        # No word is replaced within a name: "neck cancer" in "head and neck cancer" is no cervical one.
        reach = {at: span.stop for span in sorted(taken, key=attrgetter("stop")) for at in span}
        hits = [
            hit
            for span in self._phrases()
            if span not in taken
            for hit in self._named(span, span)
            if hit.match_type is MatchType.REWORDED or span.stop > reach.get(span.start, 0)
        ]
        if self._lexicon.language is ENGLISH:
            spans = taken.union(hit.words for hit in hits)
            ends, gaps = {span.stop for span in spans}, self._passage.gaps
            for span in [span for span in spans if len(span) > 1]:
                if span.start and (self._words[span.start - 1].stem in _CONJUNCTIONS or gaps[span.start] == ", "):
                    hits += self._sharing_head(span, ends)
                if span.stop < len(self._words) and self._words[span.stop].stem in _CONJUNCTIONS:
                    hits += self._sharing_start(span)
            hits += self._adjectives({at for span in spans for at in span})
        return hits

    def _adjectives(self, taken: set[int]) -> Iterator[Hit]:
        """Such as "microcephalic". One with a short root has often left its noun behind, as "organic" has."""
        passage, bags = self._passage, self._lexicon.bags
        for at in compress(count(), map(attrgetter("variants"), self._words)):
            if at in taken or not (own := bags.get(hash(root := self._words[at].root))):
                continue
            is_long = len(root) >= _LEAST_LETTERS and ENGLISH.is_adjective(passage.words[at])
            for bag in own:
                if is_long or _CONDITION.fullmatch(f"{passage.words[at]} {bag.name.text}"):
                    yield Hit(passage.starts[at], passage.ends[at], range(at, at + 1), bag.name, MatchType.REWORDED)

    def _phrases(self) -> Iterator[range]:
        """The runs of words that may be a name, by their hash."""
        words, lexicon = self._words, self._lexicon
        substitutes, codes, omissions = lexicon.substitutes, lexicon.bags.keys(), [0, *map(hash, lexicon.optional)]
        places = list(compress(count(), map(attrgetter("root"), words)))
        starts = [
            number
            for number, (one, other) in enumerate(pairwise(map(words.__getitem__, places)))
            if other.variants and not one.is_stopword and not one.cooccurring.isdisjoint(other.variants)
        ]
        for number in starts:
            word = words[first := places[number]]
            code, shifts = hash(word.root), [0, *substitutes.get(word.root, ())]
            for before, last in pairwise(places[number : number + MOST_REWORDED]):
                if word.cooccurring.isdisjoint(words[last].variants) or not self._is_linked(before, last):
                    break
                code += hash(words[last].root)
                shifts += substitutes.get(words[last].root, ())
                for omitted in omissions:
                    if not codes.isdisjoint(map((code + omitted).__add__, shifts)):
                        yield range(first, last + 1)
                        break

    def _is_linked(self, one: int, other: int) -> bool:
        """Whether only links stand between them in one phrase, the first of which is no article: "test the pain"."""
        words, gap = self._words, self._passage.gap
        if other - one > _MOST_LINKS + 1 or (words[other].is_stopword and words[other].root != "a"):
            return False
        if other == one + 1:
            return gap(other) in _WITHIN_PHRASE
        is_object = words[one + 1].stem in _ARTICLES and self._lexicon.language is ENGLISH
        return not is_object and all(gap(at + 1) in _WITHIN_PHRASE for at in range(one, other))

    def _sharing_head(self, span: range, ends: set[int]) -> Iterator[Hit]:
        """The first of "palmar and plantar pits" or "short, broad thumbs", given the second."""
        words, passage, end = self._words, self._passage, span.start
        while end and words[end - 1].stem in _CONJUNCTIONS and span.start - end < 2:
            end -= 1
        if passage.gaps[span.start] not in (" ", ", ") or any(words[at].is_stopword for at in span):
            return
        for last in range(end - 1, max(end - 1 - _MOST_LISTED, -1), -1):
            if last + 1 in ends or words[last].is_stopword or passage.gaps[last + 1].strip() not in ("", ",", "-"):
                return
            firsts = (last - 1, last) if self._continues(last) else (last,)
            ways = ((first, [*range(first, last + 1), *span[cut:]]) for first in firsts for cut in range(1, len(span)))
            yield from next(filter(None, (self._named(way, range(first, span.stop)) for first, way in ways)), ())
            if passage.gaps[last].strip() != ",":
                return

    def _sharing_start(self, span: range) -> Iterator[Hit]:
        """The second of "cysts of the liver or kidney", given the first."""
        words, start = self._words, span.stop + 1
        links = [at for at in span if not words[at].root]
        if not links or self._passage.gap(start) is not Gap.SPACE:
            return
        for last in range(start, min(start + MOST_REWORDED, len(words))):
            if last > start and self._passage.gap(last) not in _WITHIN_PHRASE:
                return
            if not words[last].is_stopword:
                way = [*range(span.start, links[0] + 1), *range(start, last + 1)]
                yield from self._named(way, range(span.start, last + 1))

    def _continues(self, word: int) -> bool:
        """Whether it and the word before it may be parts of one noun phrase."""
        is_joined = self._passage.gap(word) in _WITHIN_PHRASE
        return is_joined and not (self._words[word].is_stopword or self._words[word - 1].is_stopword)

    def _named(self, places: Sequence[int], span: range) -> list[Hit]:
        """The names that these words of the span make up, with the fewest changes."""
        lexicon, start, end = self._lexicon, self._passage.starts[span.start], self._passage.ends[span[-1]]
        roots = [self._words[at].root for at in places]
        code = bag_hash(roots)
        swaps = [
            (shift, root, other)
            for root in roots
            for shift, other in lexicon.substitutes.get(root, {}).items()
            if other not in roots and roots.count(root) == 1
        ]
        for changes in ([(0, "", "")], swaps):
            for omitted in ("", *lexicon.optional):
                base, is_changed = code + hash(omitted), bool(omitted) or changes is swaps
                if bags := [(bag, swap) for swap in changes for bag in lexicon.bags.get(base + swap[0], ())]:
                    match_type = MatchType.SUBSTITUTED if is_changed else MatchType.REWORDED
                    match_type = MatchType.COORDINATED if len(places) < len(span) else match_type
                    found: dict[str, Hit] = {}
                    for bag, (_, root, other) in sorted(bags, key=lambda both: _precedence(both[0].name)):
                        if bag.name.concept in found or (is_changed and bag.name.scope not in SAME_MEANING):
                            continue
                        if self._means(places, [other if own == root else own for own in roots], bag, omitted):
                            found[bag.name.concept] = Hit(start, end, span, bag.name, match_type)
                    return list(found.values())
        return []

    def _is_cut_short(self, last: int) -> bool:
        """Whether the word describes the next, as in "anomalies of renal function" and "loss of hair cells"."""
        if not self._continues(last + 1):
            return False
        word, following = self._passage.words[last : last + 2]
        is_noun = self._words[last + 1].root in self._lexicon.roots and not ENGLISH.is_adjective(following)
        return is_noun or (ENGLISH.is_adjective(word) and not word.endswith("ed"))

    def _means(self, places: Sequence[int], ours: list[str], bag: BagOfRoots, omitted: str) -> bool:
        """Whether the order of the words keeps the meaning: a dog sled is no sled dog."""
        lexicon, spellings = self._lexicon, [self._passage.words[at] for at in places]
        theirs = [root for root in bag.roots if not omitted or root != omitted]
        name = bag.name.text
        capitalised = [] if name[1:].islower() or name.isupper() else words_in(name)
        if any(is_acronym(word) and word not in spellings for word in capitalised):
            return False
        if "," in name:  # "Carcinoma, basal cell"
            return True
        if lexicon.language is not ENGLISH:
            return list(filter(None, ours)) == list(filter(None, theirs))
        ends_in_adjective, has_same_head = ENGLISH.is_adjective(spellings[-1]), _head(ours) == _head(theirs)
        if ("" in ours or ends_in_adjective or ours[-1] != _head(bag.roots)) and self._is_cut_short(places[-1]):
            return False
        words = [self._words[at] for at in places]
        # What other names speak of has a meaning of its own: "small intestine" is no hypoplastic one.
        if (own := [word.root for word in words]) != ours and lexicon.has_phrase([""] * has_same_head + own):
            return False
        if has_same_head or ("" in ours and "" in theirs):
            return has_same_head
        is_derived = {w.form for w in words if w.root} != {w.form for w in lexicon.words_of(bag.name) if w.root}
        return is_derived or ("" not in ours and ends_in_adjective)


def _precedence(name: Name) -> tuple[bool, bool, Name]:
    return name.scope != "label", name.scope not in SAME_MEANING, name


def _head(roots: Sequence[str]) -> str:
    """The word that an English phrase is about: the last before a link."""
    return roots[roots.index("") - 1] if "" in roots else roots[-1]
