"""Taking in an ontology file: the first, a newer version of it, or another in its place."""

from dataclasses import dataclass

from kg.curation.changes.identifiers import NoIdentifierError, ranges_for
from kg.curation.rebase.replay import Merge
from kg.curation.view import View
from kg.errors import FileError
from kg.formats.closure import Closure
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.model.concept import Facts
from kg.model.outline import ontology_iri
from kg.model.profile import Profile
from kg.storage.folder import Folder
from kg.storage.journal.sources import Companions, Import


@dataclass(frozen=True)
class ImportResult:
    revision: int
    changed: bool
    concepts: int  # its own live ones
    imported_concepts: int
    triples: int
    imports: dict[str, str]  # from an import's IRI to the file that it was read from
    missing_imports: list[str]
    merged: list[int]  # proposals whose accepted change the file now holds
    applied_again: list[int]
    returned: list[int]  # to the queue
    edited_again: list[int]  # the revisions of edits that the file lacks
    profile: Profile
    warnings: list[str]


def downloads(folder: Folder) -> dict[str, SourceFile]:
    """The imports that were fetched before."""
    previous = folder.journal.latest_import()
    imports = previous.companions.imports if previous else {}
    return {iri: folder.journal.sources.read(file) for iri, file in imports.items() if not file.path.is_absolute()}


def named_encoding(folder: Folder) -> str | None:
    previous = folder.journal.latest_import()
    return previous.companions.named_encoding if previous else None


def resolve_upload(source: SourceFile, folder: Folder, *, replace: bool) -> Closure:
    """An upload has only the files that came with it. For the rest, those of the last import stand in."""
    previous = None if replace else folder.journal.latest_import()
    kept = folder.journal.sources.closure(previous) if previous else Closure(source)
    closure = resolve(source, kept.imports, fetch=False, confined=True)
    return Closure(source, closure.imports, closure.missing, closure.id_policy or kept.id_policy)


def import_closure(view: View, closure: Closure, author: str, *, replace: bool) -> ImportResult:
    folder, merge = view.folder, Merge(view)
    with folder.write_lock:
        previous = folder.journal.latest_import()
        changed = not previous or (previous.digest, previous.companions.content) != (
            closure.source.digest,
            Companions.of(closure).content,
        )
        if changed:
            _record(folder, closure, previous, author, replace, merge)
        else:
            folder.journal.record_location(closure)
        unclassified = view.prepare(closure)
    merge.finish(closure)

    gate, outline = view.gate, folder.outline
    warnings = [f"{file.path.name}: {warning}" for file in closure.files for warning in file.parsed.warnings]
    warnings += [*unclassified, *merge.warnings, *outline.gaps]
    imported = gate.concepts.count_imported()
    if not len(gate.concepts):
        warnings.append(f"{closure.source.path} declares no classes or SKOS concepts.")
    try:
        ranges_for(author, folder.settings.curation, closure.id_policy)
    except NoIdentifierError as error:
        warnings.append(f"{error} Until then you cannot accept new concepts.")
    return ImportResult(
        *(gate.revision, changed, len(gate.concepts) - imported, imported, outline.triples),
        imports={iri: str(file.path) for iri, file in closure.imports.items()},
        missing_imports=list(closure.missing),
        merged=sorted(merge.merged),
        applied_again=sorted(merge.applied_again),
        returned=sorted(merge.returned),
        edited_again=merge.edited_again,
        profile=gate.concepts.profile,
        warnings=warnings,
    )


def _record(
    folder: Folder, closure: Closure, previous: Import | None, author: str, replace: bool, merge: Merge
) -> None:
    profile, settings, journal = closure.profile(), folder.settings, folder.journal
    chosen: dict[str, object] = {}  # what the user set by hand
    same = succeeds = False
    if previous:
        folder.catch_up()
        chosen = {key: value for key, value in settings.ontology.items() if value != getattr(previous.profile, key)}
        effective = Profile.model_validate(profile.model_dump() | chosen)
        facts = closure.facts(effective)
        same = previous.digest == closure.source.digest or _is_same_ontology(folder, closure, facts)
        if not (same or replace):
            raise FileError(
                closure.source.path,
                f"this is another ontology than the workspace's {previous.path.name}. "
                "Use another --workspace, or --replace to archive this one's proposals and changes.",
            )
        chosen = chosen if same else {}
        succeeds = same and _takes_the_place_of(folder, previous, closure.source)
        merge.look_back()
    values = profile.model_dump(mode="json") | chosen
    with folder.database.transaction():
        # Until the import commits, the settings must suit the old ontology as well as the new.
        folder.settings_file.save_ontology(
            {key: value for key, value in settings.ontology.items() if values[key] == value}
        )
        if not succeeds:
            journal.outputs.forget_ontology()
        journal.record_import(closure, profile, author)
        if same:
            journal.record_spent(folder.index.identifiers() - facts.identifiers)
            merge.begin(closure, facts, effective)
        else:
            folder.ledger.archive()
    folder.settings_file.save_ontology(values)


def _takes_the_place_of(folder: Folder, previous: Import, source: SourceFile) -> bool:
    """A file from elsewhere may be another branch, or a table that holds less. The earlier one must then stay."""
    if previous.digest == source.digest or previous.path.resolve() == source.path.resolve():
        return True
    earlier = folder.journal.sources.closure(previous).source.parsed.axioms
    header = ontology_iri(earlier)  # whose version and date always change
    return all(axiom.subject == header for axiom in set(earlier).difference(source.parsed.with_implied()))


def _is_same_ontology(folder: Folder, closure: Closure, facts: Facts) -> bool:
    """It has the same IRI, or most of the same concepts."""
    iri = ontology_iri(closure.source.parsed.axioms)
    if iri and iri == folder.outline.iri and not iri.endswith("/TEMP.owl"):
        return True
    accepted = {change.concept for change in folder.journal.unmerged()}
    old = set(folder.index.db.column("SELECT iri FROM concepts WHERE NOT imported")) - accepted
    return 2 * len(old & facts.concepts.keys() - facts.imported) > len(old)
