"""What accepting a claim would lead to, for the ontology and for the rest of the queue."""

from dataclasses import replace

from kg.curation.validation.gate import Gate
from kg.errors import LimitError
from kg.model.profile import Dialect
from kg.model.proposal import Claim, Consequences, Kind, Level, Verdict
from kg.reasoning.clashes import Neighbourhood
from kg.reasoning.consequences import consequences
from kg.reasoning.el.reasoner import Reasoner
from kg.storage.journal.proposals import Ledger

MOST_RIVALS = 50  # that are tried against one claim
SMALL_ONTOLOGY = 500  # concepts, up to which trying every rival is quick


class Impact:
    """It belongs to the gate's revision."""

    def __init__(self, gate: Gate, ledger: Ledger) -> None:
        self.gate = gate
        self._ledger = ledger
        self._previews: dict[Claim, Verdict] = {}
        self._consequences: dict[Claim, Consequences] = {}
        self._clashes: dict[frozenset[Claim], bool] = {}

    def preview(self, claim: Claim) -> Verdict:
        if claim not in self._previews:
            self._previews[claim] = self.gate.preview(claim)
        return self._previews[claim]

    def of(self, claim: Claim) -> Consequences:
        """The claim must have no conflict."""
        if claim.kind in (Kind.SYNONYM, Kind.MAPPING) or self.gate.checks.obstacle(claim):
            return Consequences()
        try:
            with self.gate.logic() as logic:
                if claim not in self._consequences and (formula := self.gate.formula(claim)):
                    profile = self.gate.concepts.profile
                    self._consequences[claim] = consequences(logic.reasoner, claim.edge, formula, profile)
                rivals = self._rivals(logic.reasoner, claim) if claim.kind is Kind.RELATION else ()
        except LimitError:
            return Consequences()
        return replace(self._consequences.get(claim, Consequences()), contradicts=rivals)

    def _rivals(self, reasoner: Reasoner, claim: Claim) -> tuple[int, ...]:
        """The pending relations that are fine alone, and conflict with the claim."""
        profile = self.gate.concepts.profile
        if not self.gate.formula(claim) and profile.dialect is not Dialect.SKOS:
            return ()
        near = Neighbourhood(reasoner, claim.edge, profile)
        pending = self._ledger.pending_relations(near.subjects, near.reached)
        others = sorted(pending.items(), key=lambda other: (near.distance(other[1].edge), other[0]))
        others = [(number, other) for number, other in others if other != claim][:MOST_RIVALS]
        if self.gate.concepts.has_more_than(SMALL_ONTOLOGY):
            others = [(number, other) for number, other in others if near.suspects(other.edge)]
        untried = [other for _, other in others if frozenset((claim, other)) not in self._clashes]
        # An association has no logic to suppose, so there the other one is supposed.
        trials = [(claim, untried)] if self.gate.formula(claim) else [(other, [claim]) for other in untried]
        for supposed, tried in trials:
            formula = self.gate.formula(supposed)
            with reasoner.supposing([formula] if formula and tried else []):
                for one in tried:
                    self._clashes[frozenset((supposed, one))] = self._conflicts(one) or self._breach(supposed, one)
        return tuple(
            sorted(n for n, other in others if self._clashes[frozenset((claim, other))] and not self._conflicts(other))
        )

    def _conflicts(self, claim: Claim) -> bool:
        return self.gate.judge(claim).level is Level.CONFLICT

    def _breach(self, supposed: Claim, claim: Claim) -> bool:
        """Of SKOS's S27, which the reasoner does not see."""
        if self.gate.concepts.profile.dialect is not Dialect.SKOS:
            return False
        return self.gate.skos_relations().adding(supposed.edge).check(claim.edge).level is Level.CONFLICT
