"""What exchanging one word for another does to a name, judged by the ontology's own names.

Exchanging "kidney" for "renal" keeps the concept. "Left" for "right" gives another. Adding "acute" gives a child.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import log1p

from learners.lexicon import RELATIONS, Bag, Lexicon

SAME, OTHER = "same", "other"
EFFECTS = (SAME, *RELATIONS, OTHER)


@dataclass
class _Tally:
    total: Counter[str] = field(default_factory=Counter)
    by_concept: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


class Substitutions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # For each word, the rest of each name that has it. The empty word has whole names.
        self._contexts: dict[str, dict[Bag, int]] = defaultdict(dict)
        for bag, owner in zip(lexicon.bags, lexicon.owners, strict=True):
            for word in ("", *bag):
                if rest := bag - {word}:
                    self._contexts[word][rest] = owner
        self._tallies: dict[tuple[str, str], _Tally] = {}

    def effects(self, term: Bag, name: Bag, leaving_out: frozenset[int]) -> list[float]:
        """Log counts for each of EFFECTS. When several words differ, the least supported one counts."""
        added, dropped = sorted(term - name) or [""], sorted(name - term) or [""]
        if term == name or len(added) > 2 or len(dropped) > 2:
            return [0.0] * len(EFFECTS)
        grid = [[self._counts(new, old, leaving_out) for old in dropped] for new in added]
        lines = [*grid, *zip(*grid, strict=True)]
        return [log1p(min(max(cell[effect] for cell in line) for line in lines)) for effect in range(len(EFFECTS))]

    def _counts(self, new: str, old: str, leaving_out: frozenset[int]) -> list[int]:
        if (new, old) not in self._tallies:
            self._tallies[new, old] = self._tally(new, old)
        tally = self._tallies[new, old]
        own = [tally.by_concept[concept] for concept in leaving_out if concept in tally.by_concept]
        return [max(0, tally.total[effect] - sum(counts[effect] for counts in own)) for effect in EFFECTS]

    def _tally(self, new: str, old: str) -> _Tally:
        with_new, with_old = self._contexts.get(new, {}), self._contexts.get(old, {})
        tally = _Tally()
        for one, other in {(with_new[rest], with_old[rest]) for rest in with_new.keys() & with_old.keys()}:
            linked = (relation for relation in RELATIONS if other in self._lexicon.targets[relation][one])
            effect = SAME if one == other else next(linked, OTHER)
            tally.total[effect] += 1
            for concept in {one, other}:
                tally.by_concept[concept][effect] += 1
        return tally
