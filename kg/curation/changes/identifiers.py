"""IRIs for new concepts, in the ontology's own pattern and the curator's range."""

import re
from collections.abc import Sequence, Set
from itertools import chain, count

from kg.errors import RefusedError
from kg.model.change import Change, Kind, former_iri, label_of
from kg.model.id_patterns import local_name_for
from kg.model.id_ranges import IdPolicy, IdRange
from kg.model.names import normalise
from kg.model.proposal import Verdict
from kg.settings import CurationSettings
from kg.storage.folder import Folder

_MOST_OWNERS = 8  # that a message lists
_MOST_DIGITS = 30


class NoIdentifierError(RefusedError):
    """No range is this curator's, or it is full."""


class IdMinter:
    """Gives a placeholder its IRI."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._origin: object = None
        self._numbers: set[int] = set()  # in use when the file was imported; all later ones are spent
        self._highest: dict[tuple[int, int], int] = {}  # of those, in a range

    def iri(self, placeholder: str, label: str, curator: str, *, keep_former: bool) -> str:
        """It is spent at once, so call this inside the transaction that commits it."""
        former = former_iri(placeholder) if keep_former else None
        is_free = former and not self._folder.index.has_identifier(former) and former not in self._folder.index
        iri = former if former and is_free else self._unused(label, curator)
        self._folder.journal.record_spent([iri])
        return iri

    def _unused(self, label: str, curator: str) -> str:
        folder, profile, spent = self._folder, self._folder.profile, self._folder.journal.spent()
        ranges = ranges_for(curator, folder.settings.curation, folder.imported.companions.id_policy)
        if ranges or profile.id_style == "number":
            while True:
                iri = f"{profile.id_prefix}{self._next_number(profile.id_prefix, spent, ranges):0{profile.id_digits}}"
                if not self._is_in_data(iri):
                    return iri
                spent = {*spent, iri}
        local = local_name_for(label, profile.id_style, profile.id_digits)
        options = (f"{profile.id_prefix}{local}{number if number > 1 else ''}" for number in count(1))
        free = (iri for iri in options if iri not in spent and not folder.index.has_identifier(iri))
        return next(iri for iri in free if not self._is_in_data(iri))

    def _is_in_data(self, iri: str) -> bool:
        names = self._folder.individual_names
        return bool(self._folder.journal.data_revision and names.meta("revision") and iri in names)

    def _next_number(self, prefix: str, spent: Set[str], ranges: list[IdRange]) -> int:
        if self._origin != (origin := (self._folder.imported.revision, prefix)):
            self._origin, self._numbers, self._highest = origin, _numbers(prefix, self._folder.index.identifiers()), {}
        later = _numbers(prefix, spent)

        def above_all(first: int, last: int) -> int:
            if (first, last) not in self._highest:
                self._highest[first, last] = max((n for n in self._numbers if first <= n <= last), default=first - 1)
            return max([self._highest[first, last], *(n for n in later if first <= n <= last)]) + 1

        if not ranges:
            return above_all(1, 10**_MOST_DIGITS)
        # A gap may be an ID that was deleted long ago, so gaps come last.
        fresh = (range(above_all(one.first, one.last), one.last + 1) for one in ranges)
        for number in chain(*fresh, *(range(one.first, one.last + 1) for one in ranges)):
            if number not in self._numbers and number not in later and number > 0:
                return number
        last = ranges[-1]
        raise NoIdentifierError(
            f"The ID range {last.first} to {last.last} ({last.owner}) is used up. Allocate another."
        )


def provisional_iris(placeholders: Sequence[str], folder: Folder) -> dict[str, str]:
    """IRIs of the usual form that nothing has, for trying a change out. None is spent."""
    profile, found = folder.profile, dict[str, str]()
    for name in placeholders:
        if profile.id_style == "number":
            options = (f"{n:0{profile.id_digits}}" for n in chain(range(10**profile.id_digits - 1, 0, -1), count(1)))
        else:
            options = (
                f"{local_name_for(label_of(name), profile.id_style, profile.id_digits)}{n or ''}" for n in count()
            )
        iris = (profile.id_prefix + local for local in options)
        found[name] = next(iri for iri in iris if iri not in found.values() and not folder.index.has_identifier(iri))
    return found


def range_verdict(change: Change, curator: str, folder: Folder) -> Verdict:
    """A conflict if it needs a new ID, and no range is this curator's."""
    try:
        if change.kind is Kind.CONCEPT:
            ranges_for(curator, folder.settings.curation, folder.imported.companions.id_policy)
    except NoIdentifierError as error:
        return Verdict.conflict(str(error))
    return Verdict()


def ranges_for(curator: str, settings: CurationSettings, policy: IdPolicy | None) -> list[IdRange]:
    """Empty where nothing restricts the numbers. Another editor's range is never the default."""
    if settings.id_range:
        return [IdRange("curation.id_range", *settings.id_range)]
    if policy is None:
        return []
    if policy.fault:
        raise NoIdentifierError(f"{policy.fault} Mend it and import again, or set id_range in settings.toml.")
    owners = [settings.id_owner] if settings.id_owner else [settings.curators.get(curator, ""), curator, "Ontograft"]
    for owner in filter(None, owners):
        if own := [one for one in policy.ranges if normalise(one.owner) == normalise(owner)]:
            return _usable(own, policy)
    if len(policy.ranges) == 1 and not settings.id_owner:
        return _usable(policy.ranges, policy)
    names = [f"“{name}”" for name in dict.fromkeys(one.owner for one in policy.ranges)]
    listing = f"one of: {', '.join(names)}" if len(names) <= _MOST_OWNERS else f"an owner in it, such as {names[0]}"
    raise NoIdentifierError(
        f"{policy.file} has no ID range for “{settings.id_owner or curator}”. Add one, or set id_owner under "
        f"[curation] in settings.toml to {listing}."
    )


def _usable(ranges: list[IdRange], policy: IdPolicy) -> list[IdRange]:
    if usable := [one for one in ranges if one.first <= one.last]:
        return usable
    raise NoIdentifierError(
        f"{policy.file}: the bounds of the range of “{ranges[0].owner}” are unreadable or reversed."
    )


def _numbers(prefix: str, iris: Set[str]) -> set[int]:
    numbered = re.compile(rf"{re.escape(prefix)}([0-9]{{1,{_MOST_DIGITS}}})(?:-[0-9X])?")
    return {int(match[1]) for iri in iris if (match := numbered.fullmatch(iri))}
