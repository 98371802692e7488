"""The learners' entry points: documents, a list of terms or another ontology in, proposals in the queue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.documents.term_list import ListedTerm, as_document
from kg.errors import InputError
from kg.formats.closure import Closure
from kg.memory import without_rescanning
from kg.model.change import Kind
from kg.model.names import primary_language
from kg.model.proposal import Finding
from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.extraction.language import is_likelier_in
from learners.names import key_of
from learners.pipeline import Pipeline, run_sources
from learners.proposals.definitions import ListedDefinitionSource
from learners.proposals.logical_definitions import LogicalDefinitionSource
from learners.proposals.mappings import MappingSource
from learners.proposals.source import ProposalSource
from learners.proposals.terms import TermListSource
from learners.synonyms.matching import MIN_PROBABILITY
from learners.worth.model import WorthModel

_MIN_CONFIDENCE, _MIN_IN_A_LONG_QUEUE = 0.05, 0.15
_SHORT_QUEUE, _LONG_QUEUE = 100, 1000


def least_confidence(findings: Sequence[Finding], documents: int) -> float:
    """Where to cut off findings that come with the most confident first. Only a short queue has room for long shots."""
    short, long = (
        findings[size - 1].confidence if len(findings) >= size else 0
        for size in (_SHORT_QUEUE, max(_LONG_QUEUE, documents))
    )
    return max(min(short, _MIN_IN_A_LONG_QUEUE), long, _MIN_CONFIDENCE)


@dataclass(frozen=True)
class LearnResult:
    """How many documents a run was given, and how many proposals it added."""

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
    worth: WorthModel | None = None,
) -> LearnResult:
    """From these documents of the workspace's library, together with those of earlier runs.

    `worth` stands in for the shipped model, as when that is measured without one of the fields that it was trained on.
    """
    pipeline = Pipeline.of(workspace, language, progress)
    pipeline.worth = worth or pipeline.worth
    with workspace.documents.in_use():
        pipeline.parse(digests, scheduler)
        context = pipeline.context(seed)
        everything = context.corpus.digests
        version = context.predictor.version if context.ontology.names else "no concepts"
        new = pipeline.parse_cache.missing("proposed", version, everything)
        findings = run_sources(
            replace(context, first_new_document=everything.index(new[0]) if new else len(everything))
        )
        workspace.library.set_language(digests, primary_language(pipeline.language))
        kinds = workspace.queue.submit(findings, least_confidence(findings, len(everything)))
        pipeline.parse_cache.store("proposed", version, ((digest, "") for digest in new))
    return LearnResult.of(len(digests), kinds)


def learn_library(workspace: Workspace, language: str | None = None, progress: Progress = SILENT) -> LearnResult:
    """From every document, but for those that were learnt from in another language and read as that."""
    library, own = workspace.library, primary_language(workspace.queue.language(language))
    digests = library.digests(from_files=True)
    others = {digest: other for digest, other in library.languages().items() if other != own}
    foreign = {d for d in digests if d in others and is_likelier_in(others[d], own, library.get(d).text)}
    if foreign:
        languages = ", ".join(sorted({f"“{others[digest]}”" for digest in foreign}))
        if len(foreign) == len(digests):
            raise InputError(f"No document is in “{own}”. They are in {languages}.")
        progress.warn(f"Documents that are left out, as they are in {languages}: {len(foreign):,}.")
    return learn(workspace, [digest for digest in digests if digest not in foreign], language, progress)


@without_rescanning()
def learn_terms(
    workspace: Workspace,
    name: str,
    terms: Sequence[ListedTerm | str],
    language: str | None = None,
    progress: Progress = SILENT,
) -> LearnResult:
    """`name` is that of the list, which the proposals cite."""
    pipeline = Pipeline.of(workspace, language, progress)
    known = pipeline.known_names(pipeline.ontology)
    listed = [ListedTerm(term, line) if isinstance(term, str) else term for line, term in enumerate(terms, 1)]
    distinct = {key_of(term.text) or term.text: term for term in reversed(listed) if term.text not in known}
    document = as_document(name, listed)
    sources: list[ProposalSource] = [ListedDefinitionSource(document, listed)]
    sources += [TermListSource(document, list(reversed(distinct.values())))] * bool(distinct)
    with workspace.documents.in_use():
        context = pipeline.context()
        if findings := [finding for source in sources for finding in source.findings(context)]:
            workspace.library.add_documents([document])
        return LearnResult.of(1, workspace.queue.submit(findings))


def learn_patterns(workspace: Workspace, progress: Progress = SILENT) -> LearnResult:
    """Logical definitions for the concepts that fit one of the ontology's patterns. It needs no documents."""
    findings = LogicalDefinitionSource().findings(Pipeline.of(workspace, progress=progress).context())
    return LearnResult.of(0, workspace.queue.submit(findings))


def propose_mappings(
    workspace: Workspace, other: Closure, language: str | None = None, progress: Progress = SILENT, seed: int = 0
) -> LearnResult:
    pipeline = Pipeline.of(workspace, language, progress)
    pipeline.require_concepts()
    findings = list(MappingSource(other).findings(pipeline.context(seed)))
    return LearnResult.of(1, workspace.queue.submit(findings, MIN_PROBABILITY))
