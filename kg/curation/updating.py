"""SPARQL Update: one change in the history, which passes the gate like any edit, and one for instance data."""

from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten

from filelock import Timeout

from kg.curation.changes.description import describe
from kg.curation.changes.edits import UpdateAxioms
from kg.curation.data import Data
from kg.curation.decisions import Decisions
from kg.curation.editing import Editing
from kg.errors import BusyError, RefusedError, UncheckedError
from kg.formats.rdf.triples import REIFICATION, to_triples
from kg.formats.syntaxes import UNTAGGED
from kg.model import vocabulary as v
from kg.model.axioms import Axiom, Combination, Delta, Items, Node, Some, Text, Value, expression, gist
from kg.model.change import Change
from kg.model.proposal import Outcome
from kg.model.reading import read_facts
from kg.reasoning.formulas import UNREADABLE
from kg.reasoning.state import Current, State
from kg.sparql.endpoint import SparqlEndpoint
from kg.sparql.messages import Dataset
from kg.storage.derived.store_updates import as_stored

_ATTEMPTS = 10
_WAIT_SECONDS = 60  # for other updates


@dataclass(frozen=True)
class Updated:
    """What an update did."""

    revision: int  # the latest, if nothing had to change
    added: int  # axioms
    removed: int
    warnings: list[str]
    triples_added: int = 0  # of instance data
    triples_removed: int = 0


class Updating:
    """Turns what an update would do to the store into a change."""

    def __init__(
        self, current: Current, endpoint: SparqlEndpoint, editing: Editing, decisions: Decisions, data: Data
    ) -> None:
        self._current = current
        self._endpoint = endpoint
        self._editing = editing
        self._decisions = decisions
        self._data = data

    def update(self, text: str, curator: str, dataset: Dataset | None = None, *, confirmed: bool = False) -> Updated:
        """It holds up no other decision, and runs again if one commits first."""
        try:
            with self._data.turn.acquire(_WAIT_SECONDS):
                for _ in range(_ATTEMPTS):
                    if updated := self._attempt(text, curator, dataset, confirmed):
                        return updated
        except Timeout:
            raise BusyError("Other updates are still running. Try again shortly.") from None
        raise BusyError("The ontology kept changing while the update ran. Try again shortly.")

    def _attempt(self, text: str, curator: str, dataset: Dataset | None, confirmed: bool) -> Updated | None:
        self._decisions.commit_pending()
        revision, effect = self._endpoint.difference(text, dataset, self._current.folder.derived / "update")
        updated = self._change_axioms(effect.axioms, revision, curator, confirmed)
        if not updated or not (changes := [*effect.data, *map(self._data.removal, sorted(effect.dropped))]):
            return updated
        made = self._data.record(changes, curator, "SPARQL update")
        warnings = [*updated.warnings, *self._data.reason()]
        return Updated(made.revision, updated.added, updated.removed, warnings, made.added, made.removed)

    def _change_axioms(self, stored: Delta, revision: int, curator: str, confirmed: bool) -> Updated | None:
        folder = self._current.folder
        if not stored:
            return Updated(folder.journal.revision_with_data, 0, 0, [])
        if (state := self._current.state).revision != revision:
            return None
        _require_editable(stored, state)
        if folder.outline.syntax in UNTAGGED:
            _require_untagged(stored)
        added = (axiom._replace(value=_with_cardinalities(axiom.value)) for axiom in stored.added)
        removed = (stated for axiom in stored.removed for stated in _as_stated(axiom, state))
        delta = Delta(tuple(added), tuple(dict.fromkeys(removed)), is_exact=True)
        change = Change(UpdateAxioms(_summary(delta, state), delta))
        decision = self._editing.make(change, curator, confirmed=confirmed, base=revision)
        match decision.outcome:
            case Outcome.WITHDRAWN:
                return None
            case Outcome.REFUSED:
                raise RefusedError("\n".join(decision.reasons))
            case Outcome.UNCONFIRMED:
                raise UncheckedError("\n".join([*decision.reasons, "Confirm the update to commit it unchecked."]))
        made = folder.journal.entry(decision.revision).delta if decision.revision else Delta()
        return Updated(decision.revision or revision, len(made.added), len(made.removed), list(decision.reasons))


def _require_editable(delta: Delta, state: State) -> None:
    if any(axiom.predicate in REIFICATION for axiom in delta.added):
        raise RefusedError("An owl:Axiom node would be incomplete. It needs its source, property and target.")
    for axiom in (*delta.added, *delta.removed):
        if not isinstance(axiom.subject, str):
            raise RefusedError(
                f"This has a subject without an IRI: {state.wording(axiom)}. Change that in your editor."
            )
        if axiom.predicate == v.IMPORTS:
            raise RefusedError("Imports are read with the file. Change them there, and import it again.")
    for axiom in delta.added:
        if state.concepts.is_imported(str(axiom.subject)):
            raise RefusedError(f"{state.say.name(str(axiom.subject))} belongs to an import, and is read-only here.")
    for kind, *about in state.formulas(delta.added):
        if kind == UNREADABLE:
            subject, predicate = state.say.name(about[0]), state.concepts.prefixes.shorten(about[1])
            raise RefusedError(f"The {predicate} of {subject} would be no OWL 2 axiom. Is a part of it missing?")


def _require_untagged(delta: Delta) -> None:
    for _, _, value in to_triples(delta.added):
        if isinstance(value, Text) and value.language:
            raise RefusedError(f"An OBO file or a term table has no language tags. Leave out @{value.language}.")


def _as_stated(stored: Axiom, state: State) -> Iterator[Axiom]:
    """The source's own forms of an axiom."""
    subject, wanted = str(stored.subject), gist(stored)

    def among(candidates: list[Axiom]) -> list[Axiom]:
        return [axiom for axiom in candidates if axiom[:2] == stored[:2] and gist(as_stored(axiom)) == wanted]

    if among(state.axioms.imported(subject)):
        raise RefusedError(f"An import states that {state.wording(stored)}, and imports are read-only here.")
    if not (found := among(state.axioms.own(subject))):
        raise RefusedError(f"The file only implies that {state.wording(stored)}, so that cannot be removed.")
    yield from found


def _with_cardinalities(value: Value) -> Value:
    """The store reads every whole number as xsd:integer, and OWL wants a cardinality to be more exact."""
    match value:
        case Items(members):
            return Items(tuple(map(_with_cardinalities, members)))
        case Combination(operator, members):
            return Combination(operator, tuple(map(_with_cardinalities, members)))
        case Some(relation, filler):
            return Some(relation, _with_cardinalities(filler))
        case Node(statements):
            return expression(
                (key, part._replace(datatype=v.XSD + "nonNegativeInteger"))
                if isinstance(part, Text) and key.lower().endswith("cardinality")
                else (key, _with_cardinalities(part))
                for key, part in statements
            )
    return value


def _summary(delta: Delta, state: State) -> str:
    axioms = (*delta.added, *delta.removed)
    if len(axioms) == 1 and (said := describe(delta, state)) != ([], []):
        sentence = "".join([*said.added, *(f"removed that {removed}" for removed in said.removed)])
        return f"SPARQL update: {shorten(sentence, 300, placeholder='…')}"
    new = read_facts(delta.added, state.profile).concepts
    subjects = sorted({str(axiom.subject) for axiom in axioms})
    names = [
        f"“{new[iri]}”" if iri in new and iri not in state.concepts else state.say.name(iri) for iri in subjects[:3]
    ]
    more = f" and {len(subjects) - len(names):,} more" * (len(subjects) > len(names))
    return f"SPARQL update of {', '.join(names)}{more} (axioms: +{len(delta.added):,}, −{len(delta.removed):,})"
