"""Which axioms go when an accepted proposal is taken back."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from kg.errors import RefusedError
from kg.formats.closure import Closure
from kg.lookup.concepts import Concepts
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Delta, iris_in
from kg.model.declarations import unused_declarations, without_declarations
from kg.model.proposal import Claim, Kind
from kg.model.stating import states
from kg.storage.journal.revisions import Change, Journal


class Reverting:
    """For one or more changes, in one transaction."""

    def __init__(self, journal: Journal, concepts: Concepts) -> None:
        self._journal = journal
        self._concepts = concepts

    def axioms(self, change: Change, claim: Claim) -> list[Axiom]:
        journal, delta = self._journal, self._journal.delta()
        own, current = without_declarations(change.delta.added), list(delta.added)
        if not set(own) <= set(current):  # an edit has removed some of it, or the imported file holds it
            current = delta.apply(self._closure.source.parsed.with_implied())
            missing = {axiom.statement for axiom in own} - {axiom.statement for axiom in current}
            if advice := in_the_way(journal, change, missing):
                raise RefusedError(f"It has been edited since. {advice}")
            own = _as_the_file_states_it(self._concepts, own, claim, current, self._closure.imported_axioms)
        remaining = [axiom for axiom in current if axiom not in own]
        if change.concept and (uses := {axiom.statement for axiom in remaining if mentions(axiom, change.concept)}):
            reason = in_the_way(journal, change, uses) or "The file has since said more about it."
            raise RefusedError(f"“{claim.text}” is in use. {reason}")
        return own + unused_declarations(journal.incidental(), remaining)

    @cached_property
    def _closure(self) -> Closure:
        return self._journal.current()[0]


def record_undo(journal: Journal, like: Change, removed: Sequence[Axiom], author: str) -> int:
    delta = Delta(removed=tuple(removed))
    return journal.record_change(
        like.summary, delta, author, proposal=like.proposal, concept=like.concept, undoes=like.undoes, batch=like.batch
    )


def mentions(axiom: Axiom, iri: str) -> bool:
    return iri in iris_in(axiom.subject, axiom.value)


def in_the_way(journal: Journal, change: Change, statements: Iterable[object]) -> str:
    """A sentence that names the later changes which have the last word on these statements, if any do."""
    last: dict[object, Change | None] = dict.fromkeys(statements)
    for later in journal.changes(change.revision):
        last |= {a.statement: later for a in (*later.delta.added, *later.delta.removed) if a.statement in last}
    names = "; ".join(f"{n}, {summary}" for n, summary in sorted({(c.revision, c.summary) for c in last.values() if c}))
    return names and f"Undo these revisions first: {names}."


def _as_the_file_states_it(
    concepts: Concepts, own: list[Axiom], claim: Claim, current: list[Axiom], imported: list[Axiom]
) -> list[Axiom]:
    """Colleagues may have added sources to the change's axioms, or stated its claim in other ways."""
    statements = {axiom.statement for axiom in own}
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
