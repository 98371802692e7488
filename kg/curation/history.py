"""Who changed and decided what, when, and on what evidence."""

from typing import NamedTuple

from kg.curation.changes.description import Described, describe
from kg.model.proposal import Proposal, Status
from kg.reasoning.state import Current
from kg.storage.journal.revisions import Entry, EntryKind

_OPEN = (Status.PENDING, Status.ARCHIVED)
# For each kind of entry: the kinds that take it back, and the statuses of its proposal while it stands.
_STANDING = {
    EntryKind.COMMIT: ([EntryKind.REVERT], (Status.ACCEPTED,)),
    EntryKind.REVERT: ([EntryKind.COMMIT], _OPEN),
    EntryKind.REJECTION: ([EntryKind.REOPENING], (Status.REJECTED,)),
    EntryKind.ALREADY_STATED: ([EntryKind.REOPENING], (Status.ACCEPTED,)),
    EntryKind.REOPENING: ([EntryKind.REJECTION, EntryKind.ALREADY_STATED, EntryKind.COMMIT], _OPEN),
}


class HistoryItem(NamedTuple):
    """An entry, with what a page shows beside it."""

    entry: Entry
    proposal: Proposal | None  # with the evidence
    undone_by: int | None
    made_again_in: int | None  # the later revision that has taken its place
    together: int  # how many entries of its batch stand, itself included
    can_be_undone: bool  # as far as the history alone tells

    @property
    def is_back_in_queue(self) -> bool:
        """Whether an import has taken it out of the ontology."""
        is_returned = self.proposal and self.proposal.returned and self.proposal.status is not Status.ACCEPTED
        return bool(is_returned) and self.entry.kind is EntryKind.COMMIT and not self.undone_by


class History:
    """Reads the journal's entries."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._journal = current.folder.journal
        self._proposals = current.folder.proposals

    def newest(
        self, limit: int, before: int | None = None, about: str | None = None, author: str | None = None
    ) -> list[HistoryItem]:
        return self._items(self._journal.newest(limit, before, about, author))

    def get(self, revision: int) -> HistoryItem:
        return self._items([self._journal.entry(revision)])[0]

    def described(self, entry: Entry) -> Described:
        return describe(self._journal.renamed_delta(entry), self._current.state)

    def concepts(self, entry: Entry) -> list[str]:
        """Those that it is about or refers to."""
        iris = self._journal.renamed_delta(entry).iris or (
            entry.proposal and self._proposals.claim(entry.proposal).iris
        )
        return list(filter(self._current.state.concepts.__contains__, iris or []))

    def undone_by(self, entry: Entry) -> int | None:
        """The revision that has taken it back, unless that has been undone in turn."""
        if entry.kind is EntryKind.DATA:
            return self._journal.undoing(entry.revision)
        later = [one for one in self._journal.entries_for(entry.proposal or 0) if one.revision > entry.revision]
        later = [one for one in later if one.kind is entry.kind or one.kind in _STANDING[entry.kind][0]]
        is_redone = later and later[-1].kind is entry.kind and all(one.undoes or one.repeats for one in later)
        return None if is_redone else next((one.revision for one in later if one.kind is not entry.kind), None)

    def stands(self, entry: Entry) -> bool:
        if not entry.proposal or self.undone_by(entry):
            return entry.kind is EntryKind.DATA and not self.undone_by(entry)
        return self._proposals.status(entry.proposal) in _STANDING[entry.kind][1]

    def batch_of(self, entry: Entry) -> list[Entry]:
        """What was decided in the same go and stands. What an import has made again counts once."""
        entries = self._journal.entries_in(entry.batch) if entry.batch else []
        return list({one.proposal: one for one in entries if self.stands(one)}.values())

    def _items(self, entries: list[Entry]) -> list[HistoryItem]:
        sizes = {batch: len(self.batch_of(entry)) for batch, entry in {one.batch: one for one in entries}.items()}
        return [self._item(entry, sizes[entry.batch] or 1) for entry in entries]

    def _item(self, entry: Entry, together: int) -> HistoryItem:
        proposal, undone_by = self._proposals.get(entry.proposal) if entry.proposal else None, self.undone_by(entry)
        last = self._journal.last(entry.proposal, entry.kind) if entry.proposal and not undone_by else entry
        again = last.revision if last.revision != entry.revision else None
        return HistoryItem(entry, proposal, undone_by, again, together, self.stands(entry) and not again)
