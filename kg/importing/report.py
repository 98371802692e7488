"""Telling what an import did to the workspace's changes, from the journal before and after."""

from dataclasses import dataclass

from kg.model.change import is_placeholder
from kg.model.proposal import Status
from kg.reasoning.state import Current


@dataclass(frozen=True)
class Fates:
    """The changes that an import has met."""

    merged: list[int]  # proposals whose accepted change the file now holds
    applied_again: list[int]
    returned: list[int]  # to the queue
    edited_again: list[int]  # the revisions of edits that the file lacks
    merged_edits: list[int]  # and of those that it now holds
    new_ids: dict[str, str]  # from the IRI that a concept had to the one that it has now
    warnings: list[str]

    def counts(self) -> str:
        """As in "2 merged, 1 back in the queue". Empty if the import met no change."""
        fates = {
            "merged": self.merged + self.merged_edits,
            "applied again": self.applied_again + self.edited_again,
            "back in the queue": self.returned,
        }
        return ", ".join(f"{len(changes):,} {fate}" for fate, changes in fates.items() if changes)


class Survey:
    """Made before the import is recorded."""

    def __init__(self, current: Current) -> None:
        folder = current.folder
        self._current = current
        self._revision = folder.journal.revision
        self._unmerged = {entry.proposal or 0: entry for entry in folder.journal.unmerged()}
        self._returned = set(folder.proposals.returned())
        self._claims = folder.proposals.curated()
        created = [entry for entry in self._unmerged.values() if entry.concept]
        self._labels = {entry.proposal: current.state.concepts.label(entry.concept or "") for entry in created}

    def fates(self) -> Fates:
        folder, concepts = (state := self._current.state).folder, state.concepts
        proposals, short, warnings = folder.proposals, concepts.prefixes.shorten, []

        def warn(number: int, *sentences: str) -> None:
            warnings.append(" ".join([f"Proposal {number}, {concepts.sentence(proposals.claim(number))},", *sentences]))

        new_ids = {
            old: new
            for number, claim in proposals.curated().items()
            for old, new in zip(self._claims.get(number, claim).iris, claim.iris, strict=False)
            if old != new and not is_placeholder(old) and not is_placeholder(new)
        }
        for old, new in new_ids.items():
            why = (
                f"the file uses {short(old)} for {concepts.quoted(old)}"
                if old in concepts
                else "the file has it under that ID"
            )
            warnings.append(f"{concepts.quoted(new)} is now {short(new)}, with all that was done to it, as {why}.")
        again = {entry.proposal or 0: entry for entry in folder.journal.changes(self._revision) if entry.repeats}
        for number in (number for number, entry in again.items() if not entry.is_edit):
            if reasons := [text for text in folder.decisions.on(number)[-1].reasons if text not in folder.outline.gaps]:
                warn(number, "is applied again.", *reasons)
        lacking = {entry.proposal for entry in folder.journal.unmerged()}  # as when the file is the same
        met = {number: entry for number, entry in self._unmerged.items() if number not in lacking}
        waiting = {number for number, entry in met.items() if not entry.is_edit} | self._returned
        merged = sorted(one for one in waiting - again.keys() if proposals.status(one) is Status.ACCEPTED)
        for number in (number for number in merged if number in self._labels):
            if (label := concepts.label(proposals.claim(number).subject or "")) != self._labels[number]:
                warn(number, f"is merged as “{label}”.")
        returned = [number for number in proposals.returned() if number not in self._returned]
        for number in returned:
            warn(number, "is back in the queue.", proposals.get(number).returned)
        repeated = {number: folder.decisions.on(number)[-1].repeats or 0 for number in again}
        for number, entry in again.items():
            # A retirement passes on whatever the concept has by now.
            before = folder.journal.renamed_delta(folder.journal.entry(repeated[number])).iris
            if further := [iri for iri in entry.delta.iris if iri in concepts and iri not in before]:
                warnings.append(f"{entry.summary} was made again, and now also concerns {state.say.names(further)}.")
        edits = [repeated[number] for number, entry in again.items() if entry.is_edit]
        merged_edits = [
            entry.revision
            for number, entry in met.items()
            if entry.is_edit and number not in again and proposals.status(number) is Status.ACCEPTED
        ]
        applied = sorted(number for number, entry in again.items() if not entry.is_edit)
        return Fates(merged, applied, returned, edits, merged_edits, new_ids, warnings)
