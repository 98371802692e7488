"""What a learner offers beside a proposal: other readings, and the wholes of a new concept."""

import json
from collections.abc import Iterable, Sequence

from kg.errors import Hint, NotFoundError
from kg.model.change import Change
from kg.model.proposal import Alternative
from kg.storage.database import Database
from kg.storage.journal.concept_keys import ConceptKeys

Wholes = tuple[tuple[str, float], ...]
# Each reading that has ever been offered, in the order of their numbers. A withdrawn one has no confidence.
_Readings = list[tuple[Change, float | None]]


class Alternatives:
    """The journal's record of them."""

    def __init__(self, database: Database, keys: ConceptKeys) -> None:
        self._db = database
        self._keys = keys

    def of(self, proposal: int) -> tuple[tuple[Alternative, ...], Wholes]:
        """The most confident come first."""
        readings, wholes = self._read(proposal)
        offered = (Alternative(claim, c, number) for number, (claim, c) in enumerate(readings, 1) if c is not None)
        return tuple(sorted(offered, key=lambda alternative: -alternative.confidence)), wholes

    def reading(self, proposal: int, number: int) -> Change:
        """What an alternative says, even if it has been withdrawn."""
        readings, _ = self._read(proposal)
        if not 0 < number <= len(readings):
            raise NotFoundError(f"Proposal {proposal} has no alternative {number}.", hint=Hint.LIST_PROPOSALS)
        return readings[number - 1][0]

    def offer(self, proposal: int, alternatives: Iterable[Alternative], wholes: Sequence[tuple[str, float]]) -> None:
        """A curator may be about to accept a number, so it never passes to another reading."""
        before, earlier_wholes = self._read(proposal)
        offered: dict[Change, float] = {}
        for alternative in alternatives:
            offered.setdefault(alternative.claim, float(alternative.confidence))
        readings: _Readings = [(claim, offered.pop(claim, None)) for claim, _ in before]
        readings += offered.items()
        if readings != before or tuple(wholes) != earlier_wholes:
            self._write(proposal, readings, wholes)

    def number_of(self, proposal: int, claim: Change) -> int:
        """A curator's own reading gets a number too, and is offered to nobody."""
        readings, wholes = self._read(proposal)
        if claim not in dict(readings):
            self._write(proposal, readings := [*readings, (claim, None)], wholes)
        return [known for known, _ in readings].index(claim) + 1

    def _read(self, proposal: int) -> tuple[_Readings, Wholes]:
        row = self._db.execute("SELECT alternatives, wholes FROM options WHERE proposal = ?", proposal).fetchone()
        readings, wholes = map(json.loads, row) if row else ([], [])
        claims = self._keys.load(stored for stored, _ in readings)
        names = self._keys.iris(key for key, _ in wholes) if wholes else {}
        return (
            [(claim, confidence) for claim, (_, confidence) in zip(claims, readings, strict=True)],
            tuple((names.get(key, key), confidence) for key, confidence in wholes),
        )

    def _write(self, proposal: int, readings: _Readings, wholes: Sequence[tuple[str, float]]) -> None:
        keys = self._keys.keys(iri for iri, _ in wholes) if wholes else {}
        self._db.execute(
            "INSERT OR REPLACE INTO options VALUES (?, ?, ?)",
            proposal,
            json.dumps([(self._keys.dump(claim), confidence) for claim, confidence in readings]),
            json.dumps([(keys.get(iri, iri), float(confidence)) for iri, confidence in wholes]),
        )
