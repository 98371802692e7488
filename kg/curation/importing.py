"""Taking in an ontology file: the first, a newer version of it, or another in its place."""

from dataclasses import dataclass

from kg.curation.decisions import Decisions
from kg.curation.view import View
from kg.errors import FileError
from kg.formats.source import SourceFile
from kg.model.concept import Facts
from kg.model.names import normalise
from kg.model.outline import ontology_iri
from kg.model.profile import Profile, detect_profile
from kg.model.proposal import Kind, Outcome, Status
from kg.model.reading import read_facts
from kg.storage.folder import Folder


@dataclass(frozen=True)
class ImportResult:
    revision: int
    changed: bool
    concepts: int
    triples: int
    profile: Profile
    warnings: list[str]


def import_source(view: View, source: SourceFile, author: str, *, replace: bool) -> ImportResult:
    folder = view.folder
    warnings = list(source.parsed.warnings)
    replayed: list[int] = []
    with folder.write_lock:
        previous = folder.journal.latest_import()
        changed = previous is None or previous.digest != source.digest
        if changed:
            replayed = _record(folder, source, author, replace, warnings)
        folder.catch_up(source)

    decisions = Decisions(view)
    decisions.settle()
    for decision in map(decisions.get, replayed):
        if decision.outcome in (Outcome.REFUSED, Outcome.UNCONFIRMED):
            warnings.append(f"Accepted proposal {decision.proposal} is back in the queue. {' '.join(decision.reasons)}")
    gate = view.gate
    warnings += folder.outline.gaps
    if not len(gate.concepts):
        warnings.append(f"{source.path} declares no classes or SKOS concepts.")
    return ImportResult(
        gate.revision, changed, len(gate.concepts), folder.outline.triples, gate.concepts.profile, warnings
    )


def _record(folder: Folder, source: SourceFile, author: str, replace: bool, warnings: list[str]) -> list[int]:
    """Journal the import. Returns the decisions that put accepted changes through the gate again."""
    profile = detect_profile(source.parsed.axioms, obo_syntax=source.syntax == "obo")
    settings, previous = folder.settings, folder.journal.latest_import()
    chosen: dict[str, object] = {}  # what the user set by hand
    replayed = []
    if previous:
        folder.catch_up()
        facts = read_facts(source.parsed.axioms, profile)
        same = _is_same_ontology(folder, source, facts)
        if not same and not replace:
            raise FileError(
                source.path,
                f"this is another ontology than the workspace's {previous.path.name}. "
                "Use another --workspace, or --replace to archive this one's proposals and changes.",
            )
    with folder.database.transaction():
        if previous and same:
            chosen = {key: value for key, value in settings.ontology.items() if value != getattr(previous.profile, key)}
            replayed = _accept_again(folder, previous.revision, facts, warnings)
        elif previous:
            folder.ledger.archive()
        # Until the import commits, the settings must suit the old ontology as well as the new.
        settings.model_copy(update={"ontology": chosen}).save(folder.settings_file)
        folder.journal.record_import(source, profile, author)
    settings.model_copy(update={"ontology": profile.model_dump() | chosen}).save(folder.settings_file)
    return replayed


def _is_same_ontology(folder: Folder, source: SourceFile, facts: Facts) -> bool:
    """It has the same IRI, or most of the same concepts."""
    iri = ontology_iri(source.parsed.axioms)
    if iri and iri == folder.outline.iri and not iri.endswith("/TEMP.owl"):
        return True
    old = folder.index.db.column("SELECT iri FROM concepts")
    return 2 * sum(iri in facts.concepts for iri in old) > len(old)


def _accept_again(folder: Folder, since: int, facts: Facts, warnings: list[str]) -> list[int]:
    ledger = folder.ledger
    names = {(name.concept, normalise(name.text)) for name in facts.names}
    decisions = []
    for change in folder.journal.changes(since):
        assert change.proposal
        proposal = ledger.get(change.proposal)
        iri, label = proposal.claim.subject, proposal.claim.text
        if proposal.status is not Status.ACCEPTED:
            warnings.append(f"Archived, as its concept's ID was taken: {change.summary}.")
        elif (
            proposal.claim.kind is Kind.CONCEPT
            and iri in facts.identifiers
            and (iri, normalise(label or "")) not in names
        ):
            ledger.set_subject(proposal.id, None)
            ledger.set_status(proposal.id, Status.PENDING)
            ledger.archive(about=iri)
            warnings.append(f"The file uses {iri} for something else, so “{label}” is back in the queue.")
        else:
            ledger.set_status(proposal.id, Status.CHECKING)
            decisions.append(ledger.add_decision(proposal.id, change.author, Outcome.CHECKING, bool(change.unchecked)))
    return decisions
