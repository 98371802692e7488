"""Taking a change back, as a new change."""

from collections.abc import Sequence
from dataclasses import replace

from kg.curation.decisions import Decisions
from kg.curation.view import View
from kg.errors import InputError, RefusedError
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Delta, instances, iris_in
from kg.model.declarations import PROPERTY_TYPES, used_iris, without_declarations
from kg.model.proposal import Claim, Kind, Outcome, Status
from kg.model.stating import states
from kg.storage.folder import Folder
from kg.storage.journal import Change


def undo(view: View, revision: int, curator: str) -> Change:
    """Reopens the change's proposal. Undoing an undo puts the change through the gate again."""
    folder, decisions = view.folder, Decisions(view)
    journal, ledger = folder.journal, folder.ledger
    decisions.settle()
    folder.catch_up()
    with folder.write_lock, folder.database.transaction():
        change = journal.change(revision)
        if change.proposal is None:
            raise InputError(f"Revision {revision} is an import. To go back, import the earlier file.")
        proposal, history = ledger.get(change.proposal), journal.changes_for(change.proposal)
        is_undo = bool(change.delta.removed)
        for later in history:
            if later.revision > revision and bool(later.delta.removed) != is_undo:
                raise RefusedError(f"Revision {later.revision} has already undone revision {revision}.")
        if proposal.status is not (Status.PENDING if is_undo else Status.ACCEPTED):
            raise RefusedError(
                f"Revision {revision} no longer applies: its proposal, {proposal.id}, is {proposal.status}."
            )
        latest = history[-1]
        if is_undo:
            if latest.concept and folder.index.has_identifier(latest.concept):
                raise RefusedError(f"The file now uses its ID. `ontograft accept {proposal.id}` gives it a new one.")
            if latest.concept:
                ledger.set_identifier(proposal.id, latest.concept)
            decision = decisions.repeat(latest, curator)
        else:
            removed = _axioms_to_remove(view, latest, proposal.claim)
            undone = record_undo(
                folder, replace(latest, summary=f"Undid {latest.summary}", undoes=revision), removed, curator
            )
            if latest.concept:
                ledger.set_identifier(proposal.id, None)
            ledger.set_status(proposal.id, Status.PENDING)
    if is_undo:
        decisions.settle()
        outcome = decisions.get(decision)
        if outcome.revision is None:
            stated = ("The ontology states it again already.",) * (outcome.outcome is Outcome.ALREADY_STATED)
            raise RefusedError(" ".join([f"Revision {revision} cannot be undone.", *outcome.reasons, *stated]))
        undone = outcome.revision
    folder.catch_up()
    return journal.change(undone)


def record_undo(folder: Folder, like: Change, removed: Sequence[Axiom], author: str) -> int:
    delta = Delta(removed=tuple(removed))
    return folder.journal.record_change(
        like.summary, delta, author, proposal=like.proposal, concept=like.concept, undoes=like.undoes
    )


def mentions(axiom: Axiom, iri: str) -> bool:
    return iri in iris_in(axiom.subject, axiom.value)


def unused_declarations(ours: Sequence[Axiom], remaining: Sequence[Axiom]) -> list[Axiom]:
    """The declarations among `ours` of properties that nothing uses, and that nobody else has said anything about."""
    said = {iri: [axiom for axiom in remaining if axiom.subject == iri] for iri in instances(ours, *PROPERTY_TYPES)}
    about = {iri: axioms for iri, axioms in said.items() if all(axiom in ours for axiom in axioms)}
    needed = used_iris(axiom for axiom in remaining if axiom.subject not in about)
    while more := used_iris(axiom for iri in about.keys() & needed for axiom in about[iri]) - needed:
        needed |= more
    return [axiom for iri in sorted(about.keys() - needed) for axiom in about[iri]]


def _axioms_to_remove(view: View, change: Change, claim: Claim) -> list[Axiom]:
    journal = view.folder.journal
    own, current = without_declarations(change.delta.added), list(journal.delta().added)
    if not set(own) <= set(current):  # the imported file holds it
        closure, delta = journal.current()
        current = delta.apply(closure.source.parsed.with_implied())
        own = _as_the_file_states_it(view, own, claim, current, closure.imported_axioms)
    remaining = [axiom for axiom in current if axiom not in own]
    if change.concept and (dependents := {axiom for axiom in remaining if mentions(axiom, change.concept)}):
        later = [other for other in journal.changes(change.revision) if dependents & set(other.delta.added)]
        names = "; ".join(f"{other.revision}, {other.summary}" for other in {c.proposal: c for c in later}.values())
        reason = f"Undo these revisions first: {names}." if later else "The file has since said more about it."
        raise RefusedError(f"“{claim.text}” is in use. {reason}")
    return own + unused_declarations([axiom for other in journal.changes() for axiom in other.delta.added], remaining)


def _as_the_file_states_it(
    view: View, own: list[Axiom], claim: Claim, current: list[Axiom], imported: list[Axiom]
) -> list[Axiom]:
    """Colleagues may have added sources to the change's axioms, or stated its claim in other ways."""
    concepts, statements = view.gate.concepts, {axiom.statement for axiom in own}
    ends = (claim.subject, claim.object)

    def stating(axioms: list[Axiom]) -> list[Axiom]:
        near = (axiom for axiom in axioms if claim.kind is not Kind.CONCEPT and axiom.subject in ends)
        # A looser match says something else, and is a colleague's to take back.
        same = (axiom for axiom in near if axiom.predicate not in v.LOOSE_MATCHES)
        return [axiom for axiom in same if states([axiom], claim, concepts.profile, concepts.prefixes)]

    found = stating(current)
    if stating(imported):
        raise RefusedError("It now comes from an import, which is read-only.")
    for axiom in found:
        if isinstance(axiom.value, Combination) or axiom.predicate in (v.EQUIVALENT_CLASS, concepts.profile.label):
            part = "label" if axiom.predicate == concepts.profile.label else "logical definition"
            raise RefusedError(f"It now comes from the {part} of “{concepts.label(str(axiom.subject))}”.")
    found = list(dict.fromkeys([*found, *(axiom for axiom in current if axiom.statement in statements)]))
    if not states(found, claim, concepts.profile, concepts.prefixes):
        raise RefusedError("The file now states it in another way. Change it there.")
    return found
