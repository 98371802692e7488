"""Changes that a curator makes by hand. They wait their turn at the gate like any acceptance."""

from typing import NamedTuple

from kg.curation.changes.description import Described, describe
from kg.curation.changes.input_validation import checked_name, checked_text
from kg.curation.changes.planner import plan
from kg.curation.decisions import Decisions
from kg.curation.proposals.intake import Intake
from kg.curation.proposals.queue import Queue
from kg.curation.validation.structure import DeltaChecks
from kg.curation.view import View
from kg.errors import InputError, RefusedError
from kg.model.concept import EXACT, IS_A, SYNONYM, Edge
from kg.model.edit import Action, Edit
from kg.model.proposal import Claim, Decision, Level, Status, Verdict
from kg.model.writing import as_written


class Preview(NamedTuple):
    verdict: Verdict
    changes: Described


class Editing:
    """The methods up to `merge` take names as users type them, and change nothing."""

    def __init__(self, view: View, queue: Queue, decisions: Decisions) -> None:
        self._view = view
        self._queue = queue
        self._decisions = decisions

    def remove_relation(self, subject: str, relation: str, target: str) -> Edit:
        edge = self._edge(subject, relation, target)
        return Edit(Action.REMOVE_RELATION, f"Removed {self._view.gate.say.edge(edge)}", *edge)

    def move(self, subject: str, old: str, new: str, relation: str = IS_A) -> Edit:
        gate, edge = self._view.gate, self._edge(subject, relation, old)
        new, name = gate.concepts.resolve(new), gate.say.name
        summary = f"Moved {name(edge.subject)} from {name(edge.object)} to {name(new)}"
        return Edit(Action.MOVE, summary, *edge, new)

    def remove_name(self, subject: str, text: str, language: str | None = None, scope: str | None = None) -> Edit:
        gate = self._view.gate
        iri = gate.concepts.resolve(subject)
        names = [name for name in gate.concepts.names_of(iri) if name.text.split() == text.split()]
        names = [name for name in names if language in (None, name.language) and scope in (None, name.scope)]
        if len(names) != 1:
            problem = "in several languages or scopes. Say which" if names else "nowhere among its names"
            raise InputError(f"{gate.say.name(iri)} has “{text}” {problem}.")
        _, text, language, scope = names[0]
        summary = f"Removed the {'label' if scope == 'label' else 'synonym'} “{text}” of {gate.say.name(iri)}"
        return Edit(Action.REMOVE_NAME, summary, iri, old=text, language=language, scope=scope)

    def label(self, subject: str, text: str, language: str = "", *, old: str = "", keep_old: bool = False) -> Edit:
        """In place of the label `old`, or else as the first in that language."""
        gate, text = self._view.gate, checked_name(text, "A label")
        iri = gate.concepts.resolve(subject)
        if not old:
            summary = f"Gave {gate.say.name(iri)} the label “{text}”"
            return Edit(Action.LABEL, summary, iri, new=text, language=self._queue.language(language))
        labels = [n for n in gate.concepts.names_of(iri) if n.scope == "label" and n.text.split() == old.split()]
        if labels:
            _, old, language, _ = min(labels, key=lambda name: name.language != language)
        summary, scope = f"Renamed “{old}” to “{text}”", EXACT * keep_old
        return Edit(Action.LABEL, summary, iri, old=old, new=text, language=language, scope=scope)

    def define(self, subject: str, text: str, language: str = "", *, old: str = "") -> Edit:
        """In place of the definition `old`, if one is given. No text removes that."""
        gate = self._view.gate
        iri = gate.concepts.resolve(subject)
        text = checked_text(text, "A definition") if text.strip() or not old else ""
        if not old:
            return Edit(
                Action.DEFINE, f"Defined {gate.say.name(iri)}", iri, new=text, language=self._queue.language(language)
            )
        same = [one.language for one in gate.concepts.definitions(iri) if one.text.split() == old.split()]
        summary = f"{'Reworded' if text else 'Removed'} the definition of {gate.say.name(iri)}"
        return Edit(
            Action.DEFINE,
            summary,
            iri,
            old=old,
            new=text,
            language=language if language in same or not same else same[0],
        )

    def retire(self, subject: str, replacement: str = "") -> Edit:
        concepts, name = self._view.gate.concepts, self._view.gate.say.name
        iri, heir = concepts.resolve(subject), concepts.resolve(replacement) if replacement.strip() else ""
        return Edit(
            Action.RETIRE, f"Retired {name(iri)}" + (f", replaced by {name(heir)}" if heir else ""), iri, new=heir
        )

    def merge(self, duplicate: str, into: str) -> Edit:
        concepts, name = self._view.gate.concepts, self._view.gate.say.name
        iri, heir = concepts.resolve(duplicate), concepts.resolve(into)
        return Edit(Action.MERGE, f"Merged {name(iri)} into {name(heir)}", iri, new=heir)

    def preview(self, change: Edit | Claim) -> Preview:
        """What it would do now, and the verdict without HermiT's part."""
        gate = self._view.gate
        if isinstance(change, Claim):
            return Preview(gate.preview(change), Described([gate.concepts.sentence(change)], []))
        axioms = self._view.folder.axiom_index.current()
        try:
            delta = plan(change, gate, axioms)
        except RefusedError as error:
            return Preview(Verdict.conflict(str(error)), Described([], []))
        verdict = DeltaChecks(delta, gate, axioms).verdict(None) if delta else Verdict.warning("This changes nothing.")
        return Preview(verdict, describe(delta, gate))

    def make(self, change: Edit | Claim, curator: str, *, confirmed: bool = False) -> Decision:
        """Waits for the outcome."""
        return self._decisions.decide(lambda: [self.begin(change, curator, confirmed=confirmed)])[0]

    def begin(self, change: Edit | Claim, curator: str, *, confirmed: bool = False) -> int:
        """Store the decision as `checking`, and return its ID. A claim becomes a proposal of the curator's own."""
        folder, gate = self._view.folder, self._view.gate
        if isinstance(change, Edit):
            return folder.ledger.minutes.add(change, curator, confirmed=confirmed)
        claim = as_written(change, gate.concepts.profile)
        # So that a slip leaves no proposal behind.
        if (obstacle := gate.checks.obstacle(claim)) or gate.checks.twin(claim):
            raise RefusedError(" ".join(obstacle.reasons) if obstacle else "The ontology already states this.")
        if (verdict := gate.judge(claim)).level is Level.CONFLICT:
            raise RefusedError("\n".join(verdict.reasons))
        with folder.database.transaction():
            proposal = Intake(folder.ledger).file_own(claim, curator, despite=(Status.ACCEPTED, Status.REJECTED))
            return self._decisions.begin_accepting([proposal], curator, confirmed=confirmed)[0]

    def _edge(self, subject: str, relation: str, target: str) -> Edge:
        """The target of an edge that is there need not be a concept of this ontology."""
        concepts = self._view.gate.concepts
        iri, ends = concepts.resolve(subject), (target, concepts.prefixes.expand(target))
        if known := [edge for edge in concepts.edges_from(iri) if edge.relation == relation and edge.object in ends]:
            return known[0]
        if (relation := concepts.resolve_relation(relation)) == SYNONYM:
            raise InputError("A synonym is a name, and no relation.")
        return Edge(iri, relation, concepts.resolve(target))
