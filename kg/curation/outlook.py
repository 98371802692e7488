"""What accepting a claim would lead to, for the ontology and for the rest of the queue."""

from collections.abc import Iterable, Mapping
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
        self._consequences: dict[Claim, Consequences] = {}
        self._footprints: dict[Claim, Footprint | None] = {}
        self._clashes: dict[frozenset[Claim], bool] = {}

    def of(self, claim: Claim, pending: Mapping[int, Claim]) -> Consequences:
        """The claim must have no conflict. `pending` are the proposed relations, by their IDs."""
        if claim.kind in (Kind.SYNONYM, Kind.MAPPING) or self.gate.checks.obstacle(claim):
            return Consequences()
        try:
            with self.gate.logic() as logic:
                if claim not in self._consequences and (formula := self.gate.formula(claim)):
                    profile = self.gate.concepts.profile
                    self._consequences[claim] = consequences(logic.reasoner, claim.edge, formula, profile)
                rivals = self._rivals(logic.reasoner, claim, pending.values()) if claim.kind is Kind.RELATION else ()
        except LimitError:
            return Consequences()
        contradicted = tuple(number for number, other in pending.items() if other in rivals) if rivals else ()
        return replace(self._consequences.get(claim, Consequences()), contradicts=contradicted)

    def _rivals(self, reasoner: Reasoner, claim: Claim, pending: Iterable[Claim]) -> set[Claim]:
        """Those that are fine alone, and conflict with the claim."""
        prints = {other: found for other in (claim, *pending) if (found := self._footprint(reasoner, other))}

        def meeting(one: Claim) -> list[Claim]:
            return [other for other, found in prints.items() if prints[one].meets(found) and other != one]

        neighbours = meeting(claim) if claim in prints else []
        for other in neighbours:
            if frozenset((claim, other)) not in self._clashes:
                # Supposing a far-reaching change is what takes time, so it is done once for all its lesser neighbours.
                greater = max(claim, other, key=lambda one: len(prints[one].reached))
                lesser = [one for one in meeting(greater) if len(prints[one].reached) <= len(prints[greater].reached)]
                with reasoner.supposing([self.gate.formula(greater) or ()]):
                    for one in lesser:
                        if (pair := frozenset((greater, one))) not in self._clashes:
                            self._clashes[pair] = self.gate.judge(one).level is Level.CONFLICT
        return {other for other in neighbours if self._clashes[frozenset((claim, other))]}

    def _footprint(self, reasoner: Reasoner, claim: Claim) -> Footprint | None:
        if claim not in self._footprints:
            is_open = not self.gate.checks.obstacle(claim) and self.gate.judge(claim).level is not Level.CONFLICT
            self._footprints[claim] = footprint(reasoner, claim.edge, self.gate.formula(claim)) if is_open else None
        return self._footprints[claim]
