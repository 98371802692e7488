"""Who changed what, when, and on what evidence."""

from typing import NamedTuple

from kg.curation.changes.description import Described, describe
from kg.curation.view import View
from kg.model.axioms import iris_in
from kg.model.proposal import Proposal
from kg.storage.journal.revisions import Change


class Entry(NamedTuple):
    change: Change
    proposal: Proposal | None  # with the evidence
    undone_by: int | None
    together: int  # how many changes of its batch stand, itself included
    can_be_undone: bool  # as far as the history alone tells


class History:
    def __init__(self, view: View) -> None:
        self._view = view
        self._journal = view.folder.journal

    def newest(
        self, limit: int, before: int | None = None, about: str | None = None, author: str | None = None
    ) -> list[Entry]:
        return self._entries(self._journal.newest(limit, before, about, author))

    def get(self, revision: int) -> Entry:
        return self._entries([self._journal.change(revision)])[0]

    def described(self, change: Change) -> Described:
        return describe(change.delta, self._view.gate)

    def concepts(self, change: Change) -> list[str]:
        """Those that it is about or refers to."""
        concepts, axioms = self._view.gate.concepts, (*change.delta.added, *change.delta.removed)
        return [
            iri for iri in dict.fromkeys(iri for a in axioms for iri in iris_in(a.subject, a.value)) if iri in concepts
        ]

    def _entries(self, changes: list[Change]) -> list[Entry]:
        journal, entries = self._journal, []
        sizes = {
            batch: sum(not journal.undoer(other.revision) for other in journal.changes_in(batch))
            for batch in {change.batch for change in changes if change.batch}
        }
        for change in changes:
            proposal = self._view.folder.ledger.get(change.proposal) if change.proposal else None
            latest = (
                self._view.folder.ledger.minutes.latest_repeat(change.revision) if change.is_edit else change.revision
            )
            undoer = journal.undoer(latest)
            can_be_undone = not change.is_import and not undoer and not journal.reversal(change)
            entries.append(Entry(change, proposal, undoer, sizes.get(change.batch or "", 1), can_be_undone))
        return entries
