"""One run of `learn`: documents or a list of terms in, proposals in the queue."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kg.documents.term_list import as_document
from kg.errors import InputError
from kg.memory import without_rescanning
from kg.model.concept import Edge
from kg.model.names import primary_language
from kg.model.proposal import Evidence, Finding, Kind
from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.candidates import Candidate
from learners.extraction.language import is_rather_in
from learners.models.training import Models
from learners.names import key_of
from learners.pipeline import Study
from learners.proposals.abbreviations import from_short_forms
from learners.proposals.edges import from_pairs
from learners.proposals.terms import Style, from_documents, from_list

LEAST_CONFIDENCE = 0.05


@dataclass(frozen=True)
class LearnResult:
    documents: int
    proposals: int  # that were not in the queue, or decided, before
    kinds: dict[Kind, int]

    @classmethod
    def of(cls, documents: int, kinds: Counter[Kind]) -> "LearnResult":
        return cls(documents, kinds.total(), {kind: kinds[kind] for kind in Kind})


@without_rescanning()
def learn(
    workspace: Workspace,
    digests: Sequence[str],
    language: str | None = None,
    progress: Progress = SILENT,
    scheduler: str | None = None,
    seed: int = 0,
) -> LearnResult:
    """From these documents of the workspace's library, together with those of earlier runs."""
    study = Study.of(workspace, language, progress)
    with workspace.documents.in_use():
        study.parse(digests, scheduler)
        models, version = study.models(seed)
        everything = models.material.corpus.digests
        fresh = set(study.notes.lacking("proposed", version, everything))
        since = next((number for number, digest in enumerate(everything) if digest in fresh), len(everything))
        found = findings_in(models, study.style, workspace.queue.is_entailed, since)
        workspace.library.set_language(digests, primary_language(study.language))
        kinds = workspace.queue.submit(found, LEAST_CONFIDENCE)
        study.notes.keep("proposed", version, ((digest, "") for digest in fresh))
    return LearnResult.of(len(digests), kinds)


def learn_library(workspace: Workspace, language: str | None = None, progress: Progress = SILENT) -> LearnResult:
    """From every document, but for those that were learnt from in another language and read as that."""
    library, own = workspace.library, primary_language(workspace.queue.language(language))
    digests = library.digests(from_files=True)
    others = {digest: other for digest, other in library.languages().items() if other != own}
    foreign = {d for d in digests if d in others and is_rather_in(others[d], own, library.get(d).text)}
    if foreign:
        languages = ", ".join(sorted({f"“{others[digest]}”" for digest in foreign}))
        if len(foreign) == len(digests):
            raise InputError(f"No document is in “{own}”. They are in {languages}.")
        progress.warn(f"Documents that are left out, as they are in {languages}: {len(foreign):,}.")
    return learn(workspace, [digest for digest in digests if digest not in foreign], language, progress)


def findings_in(models: Models, style: Style, is_entailed: Callable[[Edge], bool], since: int = 0) -> list[Finding]:
    """On whatever the documents from number `since` on speak of, most confident first."""
    new = [candidate for candidate in models.material.unknown if _has_news(candidate, models, since)]
    findings = [
        *from_documents(models, new, style),
        *from_short_forms(models, style.language, since),
        *from_pairs(models, is_entailed, since),
    ]
    return sorted(findings, key=lambda finding: (-finding.confidence, finding.claim.key))


def _has_news(candidate: Candidate, models: Models, since: int) -> bool:
    """One more use of a term that has all its quotes changes too little to place it again."""
    stated = models.material.corpus.about_terms.get(candidate.key, {}).values()
    return any(place.document >= since for support in (candidate.term.support, *stated) for place in support.places)


@without_rescanning()
def learn_terms(
    workspace: Workspace, name: str, terms: Sequence[str], language: str | None = None, progress: Progress = SILENT
) -> LearnResult:
    """`name` is that of the list, which the proposals cite."""
    study = Study.of(workspace, language, progress)
    known = study.known_names(study.ontology)
    distinct = {key_of(term) or term: term for term in reversed(terms) if term not in known}
    if not distinct:
        return LearnResult.of(1, Counter())
    document = as_document(name, terms)
    listed = [(term, Evidence(name, document.digest, term, ((0, len(term)),))) for term in reversed(distinct.values())]
    with workspace.documents.in_use():
        findings = sorted(from_list(study.models()[0], listed, study.style), key=lambda finding: -finding.confidence)
        workspace.library.add_documents([document])
        return LearnResult.of(1, workspace.queue.submit(findings))
