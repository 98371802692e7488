"""Taking in an ontology file: the first, a newer version of it, or another in its place."""

from dataclasses import dataclass

from kg.curation.changes.identifiers import NoIdentifierError, ranges_for
from kg.curation.commit import Committer
from kg.curation.rebase.identity import Identities
from kg.curation.rebase.replay import rebase
from kg.curation.validation.project import checks_that_cannot_run
from kg.errors import FileError, Hint, WouldReplaceError
from kg.formats.closure import Closure
from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from kg.importing.report import Fates, Survey
from kg.model import vocabulary as v
from kg.model.concept import Facts
from kg.model.conventions import Conventions
from kg.model.outline import ontology_iri
from kg.model.profile import Profile
from kg.model.provenance import Provenance
from kg.reasoning.state import Current, State
from kg.storage.folder import Folder
from kg.storage.journal.revisions import now
from kg.storage.journal.sources import Companions, Import

_FEW = 5  # concepts, or properties, that a newer version may lack

NO_CONCEPTS = "declares no classes or SKOS concepts."


@dataclass(frozen=True, kw_only=True)
class ImportResult(Fates):
    """What was imported, and what became of the workspace's changes."""

    revision: int
    changed: bool
    concepts: int  # its own live ones
    imported_concepts: int
    triples: int
    imports: dict[str, str]  # from an import's IRI to the file that it was read from
    missing_imports: list[str]
    profile: Profile
    conventions: Conventions
    checks: list[str]  # the names of the project's queries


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
    return Closure(
        source, closure.imports, closure.missing, closure.id_policy or kept.id_policy, closure.checks or kept.checks
    )


def import_closure(current: Current, closure: Closure, author: str, *, replace: bool, force: bool) -> ImportResult:
    folder, committer = current.folder, Committer(current)
    if folder.journal.needs_rebase or any(decision.repeats for decision in folder.decisions.waiting()):
        committer.commit_pending()  # the last import was interrupted
    with folder.axiom_index.reusing(closure):
        with folder.write_lock:
            previous, survey, losses = folder.journal.latest_import(), Survey(current), []
            content = closure.source.digest, Companions.of(closure).content
            # An earlier release may have found less in the same file.
            is_same = previous and (previous.digest, previous.companions.content) == content
            if changed := not (previous and is_same and previous.profile == closure.profile()):
                losses = _record(current, closure, previous, author, replace, force or replace)
            else:
                folder.journal.record_location(closure)
            unclassified = current.prepare(closure)
            rebase(current)
        committer.commit_pending()

    state, fates = current.state, survey.fates()
    (warnings := fates.warnings).extend([*unclassified, *state.outline.gaps, *checks_that_cannot_run(state)])
    warnings[:0] = losses
    warnings[:0] = [f"{file.path.name}: {warning}" for file in closure.files for warning in file.parsed.warnings]
    imported = state.concepts.count_imported()
    if not len(state.concepts):
        warnings.append(f"{closure.source.path} {NO_CONCEPTS}")
    try:
        ranges_for(author, folder.settings.curation, closure.id_policy)
    except NoIdentifierError as error:
        warnings.append(f"{error} Until then you cannot accept new concepts.")
    if folder.conventions.contributor_as != "text" and not _is_credited(folder, author):
        warnings.append(
            "This ontology credits its contributors by ORCID. To be credited too, add to settings.toml, under "
            f'[curation]: curators = {{ "{author}" = "https://orcid.org/…" }}'
        )
    return ImportResult(
        **vars(fates),
        revision=state.revision,
        changed=changed,
        concepts=len(state.concepts) - imported,
        imported_concepts=imported,
        triples=state.outline.triples,
        imports={iri: str(file.path) for iri, file in closure.imports.items()},
        missing_imports=list(closure.missing),
        profile=state.profile,
        conventions=folder.conventions,
        checks=list(closure.checks.queries),
    )


def _is_credited(folder: Folder, curator: str) -> bool:
    credit = Provenance.of("", (), folder.public_name(curator), now()).credit(conventions := folder.conventions)
    return not conventions.contributor or folder.profile.provenance == "none" or conventions.contributor in dict(credit)


def _record(
    current: Current, closure: Closure, previous: Import | None, author: str, replace: bool, force: bool
) -> list[str]:
    """Returns warnings of what the file has lost."""
    folder, source = current.folder, closure.source
    profile, settings, journal = closure.profile(), folder.settings, folder.journal
    chosen: dict[str, object] = {}  # what the user set by hand
    same, succeeds, losses = False, False, []
    if previous:
        folder.catch_up()
        chosen = {key: value for key, value in settings.ontology.items() if value != getattr(previous.profile, key)}
        facts = closure.facts(Profile.model_validate(profile.model_dump() | chosen))
        identities = Identities(current.state, source.parsed.axioms, facts)
        old = set(current.state.concepts.own_iris()) - identities.created.keys()
        same = previous.digest == source.digest or _is_same_ontology(folder, source, old, facts, replace)
        if not (same or replace):
            raise FileError(
                source.path,
                f"this is another ontology than the workspace's {previous.path.name}.",
                hint=Hint.REPLACE_ONTOLOGY,
            )
        losses = _losses(current.state, source, old, facts, force) if same else []
        chosen, renames = (chosen, identities.renames()) if same else ({}, [])
        succeeds = same and _takes_the_place_of(folder, previous, source)
    values = profile.model_dump(mode="json") | chosen
    with folder.database.transaction():
        # Until the import commits, the settings must suit the old ontology as well as the new.
        folder.settings_file.save_ontology(
            {key: value for key, value in settings.ontology.items() if values[key] == value}
        )
        if not succeeds:
            journal.outputs.forget_ontology()
        journal.record_import(closure, profile, author, needs_rebase=same)
        if same:
            journal.record_spent(folder.index.identifiers() - facts.identifiers)
            for name, new_name in renames:
                folder.proposals.rename_concept(name, new_name)
        else:
            folder.proposals.archive()
    folder.settings_file.save_ontology(values)
    return losses


def _losses(state: State, source: SourceFile, old: set[str], facts: Facts, force: bool) -> list[str]:
    """More than a few need `force`: a Turtle or OBO file that was cut between two statements still parses."""
    merged = {state.concepts.prefixes.expand(code.target) for code in facts.codes}  # they live on as alternative IDs
    concepts = sorted(old - facts.concepts.keys() - merged)
    properties = [
        iri
        for iri in sorted(state.concepts.properties().keys() - facts.properties.keys())
        if any(a.subject == iri and a[1] != v.TYPE and a not in state.axioms.delta.added for a in state.axioms.own(iri))
    ]
    lost = {f"of the {len(old):,} concepts": concepts, "of the properties": properties}
    losses = [
        f"{source.path.name} lacks {len(iris):,} {what} of the last version, and has not retired them: "
        f"{state.say.names(iris)}."
        for what, iris in lost.items()
        if iris
    ]
    if not force and (len(concepts) > min(_FEW, max(2, len(old) // 2)) or len(properties) > _FEW):
        raise WouldReplaceError(" ".join([*losses, "It may have been cut short."]), hint=Hint.FORCE_IMPORT)
    return losses


def _takes_the_place_of(folder: Folder, previous: Import, source: SourceFile) -> bool:
    """A file from elsewhere may be another branch, or a table that holds less. The earlier one must then stay."""
    if previous.digest == source.digest or previous.path.resolve() == source.path.resolve():
        return True
    earlier = folder.journal.sources.closure(previous).source.parsed.axioms
    header = ontology_iri(earlier)  # whose version and date always change
    return all(axiom.subject == header for axiom in set(earlier).difference(source.parsed.with_implied()))


def _is_same_ontology(folder: Folder, source: SourceFile, old: set[str], facts: Facts, replace: bool) -> bool:
    """It has the same IRI, or most of the same concepts. Unless it is to replace this one, a part of it counts too."""
    iri, new = ontology_iri(source.parsed.axioms), facts.concepts.keys() - facts.imported
    if iri and iri == folder.outline.iri and not iri.endswith("/TEMP.owl"):
        return True
    return 2 * len(old & new) > len(old) or (not replace and bool(new) and new <= old)
