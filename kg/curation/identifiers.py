"""IRIs for new concepts, in the ontology's own pattern and the curator's range."""

import re
from collections.abc import Set
from itertools import chain, count

from kg.errors import RefusedError
from kg.model.id_patterns import local_name_for
from kg.model.id_ranges import IdPolicy, IdRange
from kg.model.names import normalise
from kg.model.profile import Profile
from kg.model.proposal import Claim
from kg.settings import Curation
from kg.storage.folder import Folder


class NoIdentifierError(RefusedError):
    """No range is this curator's, or it is full."""


def mint(claim: Claim, curator: str, folder: Folder) -> str:
    profile, taken = folder.profile, folder.journal.spent() | folder.index.identifiers()
    ranges = ranges_for(curator, folder.settings.curation, folder.imported.companions.id_policy)
    if ranges or profile.id_style == "number":
        return f"{profile.id_prefix}{_next_number(profile, taken, ranges):0{profile.id_digits}}"
    local = local_name_for(claim.text or "", profile.id_style, profile.id_digits)
    options = (f"{profile.id_prefix}{local}{number if number > 1 else ''}" for number in count(1))
    return next(iri for iri in options if iri not in taken)


def ranges_for(curator: str, settings: Curation, policy: IdPolicy | None) -> list[IdRange]:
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
    listing = ", ".join(f"“{name}”" for name in dict.fromkeys(one.owner for one in policy.ranges))
    raise NoIdentifierError(
        f"{policy.file} has no ID range for “{settings.id_owner or curator}”. Add one, or set id_owner under "
        f"[curation] in settings.toml to one of: {listing}."
    )


def _usable(ranges: list[IdRange], policy: IdPolicy) -> list[IdRange]:
    if usable := [one for one in ranges if one.first <= one.last]:
        return usable
    raise NoIdentifierError(
        f"{policy.file}: the bounds of the range of “{ranges[0].owner}” are unreadable or reversed."
    )


def _next_number(profile: Profile, taken: Set[str], ranges: list[IdRange]) -> int:
    numbered = re.compile(re.escape(profile.id_prefix) + r"([0-9]{1,30})(?:-[0-9X])?")
    numbers = {int(match[1]) for iri in taken if (match := numbered.fullmatch(iri))}
    if not ranges:
        return max(numbers, default=0) + 1
    # A gap may be an ID that was deleted long ago, so gaps come last.
    highest = [max((n for n in numbers if one.first <= n <= one.last), default=one.first - 1) for one in ranges]
    fresh = (range(top + 1, one.last + 1) for top, one in zip(highest, ranges, strict=True))
    for number in chain(*fresh, *(range(one.first, one.last + 1) for one in ranges)):
        if number not in numbers and number > 0:
            return number
    last = ranges[-1]
    raise NoIdentifierError(f"The ID range {last.first} to {last.last} ({last.owner}) is used up. Allocate another.")
