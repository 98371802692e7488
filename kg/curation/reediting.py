"""What becomes of the edits when a newer version of the file comes in."""

from collections.abc import Sequence, Set
from dataclasses import replace

from kg.model.axioms import Axiom, Delta
from kg.model.declarations import own_part, without_declarations
from kg.model.edit import Action
from kg.model.reannotation import split
from kg.storage.folder import Folder
from kg.storage.journal.revisions import Change


class Reediting:
    """Edits build on each other, so it matters where the file stands. The export that it is most like tells that."""

    def __init__(self, folder: Folder) -> None:
        """Before the import is recorded."""
        self._minutes = folder.ledger.minutes
        self._changes = folder.journal.since_import()
        self._standing = folder.journal.standing()
        self._exports = folder.journal.exports()
        self._edited = {change.revision: _subjects(change.delta) for change in self._changes if change.is_edit}
        self._statements: Set[object] = set()
        self._reached = 0  # the revision up to which the file has the changes

    def meet(self, stated: Sequence[Axiom], statements: Set[object]) -> None:
        """The new file's axioms, and their statements."""
        self._statements, nearer, nearest = statements, 0, 0
        parts = [split(own_part(change.delta)) for change in self._changes]
        present: dict[object, list[Axiom]] = {one.after[0].statement: [] for _, found in parts for one in found}
        for axiom in (axiom for axiom in stated if present and axiom.statement in present):
            present[axiom.statement].append(axiom)
        for change, (own, reannotations) in zip(self._changes, parts, strict=True):
            nearer += sum(1 if one.is_made(present[one.after[0].statement]) else -1 for one in reannotations)
            for axioms, sign in ((own.added, 1), (own.removed, -1)):
                nearer += sum(sign if axiom.statement in statements else -sign for axiom in axioms)
            if change.revision in self._exports and nearer >= nearest:
                self._reached, nearest = change.revision, nearer

    def begin(self, change: Change) -> int | None:
        """Stores the decision to make an edit again, if need be. It is planned anew, to meet what colleagues added."""
        earlier, standing = self._minutes.behind(change.revision), self._standing[change.revision]
        cancels = change.undoes in self._standing
        if not earlier.edit or (change.revision <= self._reached and (cancels or not standing)):
            return None
        # An undo takes back what its edit does this time, which may be nothing.
        undoes = change.undoes if cancels and (change.undoes or 0) > self._reached else None
        edit = replace(earlier.edit, unless=Delta() if undoes else standing, undoes=undoes, revision=None)
        if edit.action is Action.MOVE and not change.delta.added:  # the new edge was there, and may have gone since
            edit = replace(edit, action=Action.REMOVE_RELATION, new="")
        elif edit.action is Action.PATCH:  # an acceptance that it brings back may have been undone since
            undos = (later for later in self._changes if later.proposal and later.revision > change.revision)
            undone = {axiom.statement for undo in undos for axiom in undo.delta.removed}
            added = tuple(axiom for axiom in edit.delta.added if axiom.statement not in undone)
            edit = replace(edit, delta=replace(edit.delta, added=added))
        confirmed = bool(change.unchecked)
        return self._minutes.add(edit, change.author, confirmed=confirmed, repeats=change.revision, time=earlier.time)

    def has_restored(self, undo: Change) -> bool:
        """Whether an edit has since stated again what the undo of an acceptance removed."""
        removed = {axiom.statement for axiom in without_declarations(undo.delta.removed)}
        edits = (change for change in self._changes if change.is_edit and change.revision > undo.revision)
        return any(axiom.statement in removed for edit in edits for axiom in self._standing[edit.revision].added)

    def has_reworked(self, accepted: Change) -> bool:
        """If so, the gate may not know the accepted change again in the file."""
        subjects = _subjects(accepted.delta)
        return any(number > accepted.revision and subjects & own for number, own in self._edited.items())

    def is_in_the_file(self, reworked: Change) -> bool:
        left = self._standing[reworked.revision].added
        return (
            all(axiom.statement in self._statements for axiom in left) if left else reworked.revision <= self._reached
        )


def _subjects(delta: Delta) -> set[object]:
    own = own_part(delta)
    return {axiom.subject for axiom in (*own.added, *own.removed)}
