"""What a text's own abbreviations stand for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter

from kg.lookup.annotation.abbreviations import Abbreviation, abbreviates, abbreviation_at
from kg.lookup.annotation.matching import Hit, MatchType
from kg.lookup.annotation.passage import Passage, words_in
from kg.lookup.annotation.words import is_acronym, stems
from kg.model.concept import Name

MOST_BRACKETS = 2000  # that are read as possible definitions, since each takes a search
_BRACKET_AFTER, _BRACKET_BEFORE = re.compile(r"[\"”]?(?=\s{0,3}[(\[])"), re.compile(r"\s{0,3}[(\[][^()\[\]]*\Z")


def with_short_forms(passage: Passage, hits: list[Hit], names_of: Callable[[str], Sequence[Name]]) -> list[Hit]:
    """Adds the uses of each short form whose long form is a name, and drops what a short form hides."""
    text, by_span = passage.text, defaultdict(list)
    for hit in hits:
        by_span[hit.start, hit.end].append(hit)
    definitions = _definitions(text, brackets := _brackets(text, by_span))
    if not definitions:
        return hits
    uses = list(_uses(passage, {_singular(text[slice(*definition.short)]) for definition in definitions}))
    definitions += _definitions(text, _brackets(text, (use[:2] for use in uses)) - brackets)  # of another meaning
    meanings: dict[str, list[tuple[int, list[Name]]]] = defaultdict(list)
    for definition in sorted(definitions):
        names = [hit.name for hit in by_span.get(definition.long, ())] or [
            hit.name for hit in by_span.get(definition.short, ()) if _may_mean(text, definition, hit.name, names_of)
        ]
        meanings[_singular(text[slice(*definition.short)])].append((definition.short[0], names))
    found, hidden = list[Hit](), set[int]()
    for start, end, words in uses:
        # The latest definition holds. The first holds before it too, as in a title.
        own = meanings[_singular(text[start:end])]
        names = own[max(0, bisect_right(own, start, key=itemgetter(0)) - 1)][1]
        same = [hit for hit in by_span.get((start, end), ()) if any(hit.name.concept == n.concept for n in names)]
        found += same or [Hit(start, end, words, name, MatchType.ABBREVIATED) for name in names]
        hidden.update(range(start, end))
    found += (hit for hit in hits if not hidden.issuperset(range(hit.start, hit.end)))
    return sorted(found, key=lambda hit: (hit.start, -hit.end))


def _definitions(text: str, brackets: set[int]) -> list[Abbreviation]:
    return [found for at in sorted(brackets)[:MOST_BRACKETS] if (found := abbreviation_at(text, at))]


def _brackets(text: str, spans: Iterable[tuple[int, int]]) -> set[int]:
    """The ends of the words before the brackets beside these spans. No others can change what they mean."""
    found = set()
    for start, end in spans:
        if bracket := _BRACKET_AFTER.match(text, end):
            found.add(bracket.end())
        if bracket := _BRACKET_BEFORE.search(text, max(0, start - 24), start):
            found.add(bracket.start())
    return found


def _may_mean(text: str, definition: Abbreviation, name: Name, names_of: Callable[[str], Sequence[Name]]) -> bool:
    """Whether the ontology's own reading of a short form outlasts a long form that it does not know."""
    long, short = set(stems(text[slice(*definition.long)])), text[slice(*definition.short)]
    if not is_acronym(name.text):
        return not is_acronym(short)  # FISH is no fish
    spelt_out = [set(stems(other.text)) for other in names_of(name.concept) if abbreviates(short, other.text)]
    return not spelt_out or any(2 * len(long & other) > len(long) for other in spelt_out)


def _singular(short: str) -> str:
    short = short.removesuffix("'s").removesuffix("’s")
    return short[:-1] if short[-1:] == "s" and short[-2:-1].isupper() else short


def _uses(passage: Passage, shorts: set[str]) -> Iterator[tuple[int, int, range]]:
    """One letter, or two in lower case, are too often something else."""
    usable = {short for short in shorts if len(short) > 1 + short.islower()}
    firsts = {first + ending for short in usable for first in words_in(short)[:1] for ending in ("", "s", "'s", "’s")}
    most = max((len(words_in(short)) for short in usable), default=0)
    for first in [at for at, word in enumerate(passage.words) if word in firsts]:
        for last in reversed(range(first, min(first + most, len(passage.words)))):
            if _singular(passage.text[(start := passage.starts[first]) : (end := passage.ends[last])]) in usable:
                yield start, end, range(first, last + 1)
                break
