"""The formulas that bear on some classes, and the classes that a change bears on."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kg.reasoning.dl.locality import classes_in, implications, is_class
from kg.reasoning.formulas import Formula

_UNCONDITIONAL = "∅"
_CLASSES = "∀"
# The implications that need a symbol, each with its formula, and what is needed by those that give the symbol.
Row = tuple[list[Any], list[Any]]


class Modules:
    """An index of formulas by symbol, from which locality-based modules are extracted."""

    def __init__(self, stored: Callable[[str], Row | None] | None = None) -> None:
        """To go on from earlier modules, give their `rows`."""
        self._stored = stored
        self._rows: dict[str, Row] = {}

    def add(self, formulas: Iterable[Formula]) -> None:
        classes: set[str] = set()
        for formula in formulas:
            classes |= classes_in(formula)
            for entries, entry in self._entries(formula):
                entries.append(entry)
        self._rows.setdefault(_CLASSES, ([], []))[0].extend(classes)

    def remove(self, formulas: Iterable[Formula]) -> None:
        for formula in formulas:
            for entries, entry in self._entries(formula):
                entries.remove(entry)

    def rows(self) -> Iterable[tuple[str, Row]]:
        return self._rows.items()

    def classes(self) -> set[str]:
        rows = (self._rows.get(_CLASSES), self._stored and self._stored(_CLASSES))
        return {iri for row in rows if row for iri in row[0]}

    def module(self, seeds: Iterable[str], extra: Iterable[Formula] = ()) -> list[Formula]:
        """The formulas that the seeds activate, nearest first, if the extra ones are there as well."""
        given = (gives for formula in extra for _, gives in implications(formula))
        waiting = [_UNCONDITIONAL, *sorted(set(seeds).union(*given))]
        active = set(waiting)
        formulas: dict[Formula, None] = {}
        for symbol in waiting:
            for needs, gives, formula in self._row(symbol)[0]:
                if active.issuperset(needs):
                    formulas[formula] = None
                    waiting += [more for more in gives if more not in active]
                    active.update(gives)
        return list(formulas)

    def affected(self, changed: Iterable[str]) -> set[str] | None:
        """The symbols whose modules may hold one of these classes. None if all do."""
        found: set[str] = set()
        waiting: list[tuple[str, ...]] = [(symbol,) for symbol in changed]
        choices: list[tuple[str, ...]] = []
        while waiting or choices:
            if not (needs := (waiting or choices).pop()):
                return None
            if found.isdisjoint(needs):
                # Whatever activates an implication activates all that it needs, so following the rarest is enough.
                found.add(symbol := min(needs, key=lambda one: (not is_class(one), len(self._row(one)[1]))))
                for more in self._row(symbol)[1]:
                    (choices if len(more) > 1 else waiting).append(more)
        return found

    def _entries(self, formula: Formula) -> Iterator[tuple[list[Any], object]]:
        for needed, given in implications(formula):
            needs, gives = tuple(sorted(needed)), tuple(sorted(given - needed))
            yield from ((self._row(symbol)[0], (needs, gives, formula)) for symbol in needs or [_UNCONDITIONAL])
            yield from ((self._row(symbol)[1], needs) for symbol in gives)

    def _row(self, symbol: str) -> Row:
        if symbol not in self._rows:
            self._rows[symbol] = (self._stored and self._stored(symbol)) or ([], [])
        return self._rows[symbol]
