"""Where a file's order puts a new entity. At the end, any two open pull requests would conflict."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from kg.formats.rdf.layout import namespace_of
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, conjuncts

_SORTED = 0.9  # of all neighbours, since people put in an entry out of turn now and then


class Neighbour(NamedTuple):
    """The entity next to which a new one goes."""

    iri: str
    is_next: bool = False  # the new one goes above it


class Ancestry:
    """The parents of new concepts."""

    def __init__(self, added: Sequence[Axiom]) -> None:
        self._parents: dict[str, list[str]] = defaultdict(list)
        for axiom in added:
            if axiom.predicate in (v.SUBCLASS_OF, v.EQUIVALENT_CLASS, v.BROADER):
                self._parents[str(axiom.subject)] += [one for one in conjuncts(axiom.value) if isinstance(one, str)]

    def above(self, iri: str) -> list[str]:
        """Through those that are new too."""
        found = [iri]
        for below in found:
            found += [parent for parent in self._parents.get(below, ()) if parent not in found]
        return found[1:]


class FileOrder:
    """The entities of one kind, as a file lists them."""

    def __init__(self, iris: Iterable[str], labels: Mapping[str, str]) -> None:
        self._iris = dict.fromkeys(iris)
        self._labels = labels

    def neighbour(self, iri: str, parents: Sequence[str], *, or_last: bool = True) -> Neighbour | None:
        """By IRI or label if the file is sorted so, else below the first of `parents` that it has, else last."""
        if self._sorting:
            key, iris = self._sorting
            place = bisect(iris, key(iri), key=key)
            return Neighbour(iris[max(place - 1, 0)], is_next=place == 0)
        candidates = [*filter(self._iris.__contains__, parents), *islice(reversed(self._iris), or_last)]
        return Neighbour(candidates[0]) if candidates else None

    @cached_property
    def _sorting(self) -> tuple[Callable[[str], tuple[str, str]], list[str]] | None:
        keys: list[Callable[[str], tuple[str, str]]] = [lambda iri: (namespace_of(iri), iri), lambda iri: ("", iri)]
        if 2 * sum(iri in self._labels for iri in self._iris) > len(self._iris):
            keys.append(lambda iri: (self._labels.get(iri, "").casefold(), iri))
        in_order = {key: sum(a < b for a, b in pairwise(map(key, self._iris))) for key in keys}
        best = max(keys, key=in_order.__getitem__)
        is_sorted = self._iris and in_order[best] >= _SORTED * (len(self._iris) - 1)
        return (best, sorted(self._iris, key=best)) if is_sorted else None
