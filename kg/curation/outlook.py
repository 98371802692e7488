"""What accepting a claim would lead to, for the ontology and for the rest of the queue."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from kg.curation.gate import Gate
from kg.errors import LimitError
from kg.model.proposal import Claim, Consequences, Kind, Level
from kg.reasoning.consequences import Footprint, consequences, footprint
from kg.reasoning.el.reasoner import Reasoner


class Outlook:
    """It belongs to the gate's revision."""

    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self._footprints: dict[Claim, Footprint | None] = {}

    def of(self, claim: Claim, pending: Mapping[int, Claim]) -> Consequences:
        """The claim must have no conflict. `pending` are the proposed relations, by their IDs."""
        found = Consequences()
        if claim.kind is Kind.SYNONYM or self.gate.checks.obstacle(claim):
            return found
        with suppress(LimitError), self.gate.logic() as logic:
            if formula := self.gate.formula(claim):
                found = consequences(logic.reasoner, claim.edge, formula, self.gate.concepts.profile)
            if claim.kind is Kind.RELATION:
                rivals = (number for number, other in pending.items() if self._clash(logic.reasoner, claim, other))
                found = replace(found, contradicts=tuple(rivals))
        return found

    def _clash(self, reasoner: Reasoner, one: Claim, other: Claim) -> bool:
        """Whether the two are fine alone, and conflict together."""
        ours, theirs = self._footprint(reasoner, one), self._footprint(reasoner, other)
        if one == other or not ours or not theirs or not ours.meets(theirs):
            return False
        first, second = (one, other) if self.gate.formula(one) else (other, one)
        with reasoner.supposing([self.gate.formula(first) or ()]):
            return self.gate.judge(second).level is Level.CONFLICT

    def _footprint(self, reasoner: Reasoner, claim: Claim) -> Footprint | None:
        if claim not in self._footprints:
            is_open = not self.gate.checks.obstacle(claim) and self.gate.judge(claim).level is not Level.CONFLICT
            self._footprints[claim] = footprint(reasoner, claim.edge, self.gate.formula(claim)) if is_open else None
        return self._footprints[claim]
