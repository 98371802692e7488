"""One run of `align`: another ontology in, mappings in the queue."""

from collections.abc import Container

from kg.errors import InputError
from kg.formats.closure import Closure
from kg.model.concept import Facts
from kg.model.names import primary_language
from kg.model.proposal import Alternative, Claim, Finding
from kg.progress import SILENT, Progress
from kg.workspace import Workspace
from learners.alignment.matcher import align
from learners.learning import LearnResult
from learners.ontology import Ontology
from learners.pipeline import Study
from learners.proposals.signals import signals_of
from learners.proposals.terms import LEAST_ALTERNATIVE, MOST_ALTERNATIVES
from learners.synonyms.matching import LEAST_CHANCE


def propose_mappings(
    workspace: Workspace, other: Closure, language: str | None = None, progress: Progress = SILENT, seed: int = 0
) -> LearnResult:
    study = Study.of(workspace, language, progress)
    theirs, facts = other_ontology(other, study.language, study.ontology.names_of)
    ours, findings = study.ontology.without(facts.concepts), []
    graph = ours.graph
    for match in align(ours, theirs, study.encoder, seed, progress):
        claim, *rivals = (
            Alternative(Claim.of_mapping(match.ours, iri, facts.concepts[iri]), round(chance, 4))
            for iri, chance in [(match.theirs, match.chance), *match.rivals[:MOST_ALTERNATIVES]]
        )
        origin = "mapping by name" if match.shares_name else "mapping by meaning"
        offered = tuple(rival for rival in rivals if rival.confidence >= LEAST_ALTERNATIVE)
        signals = signals_of(claim.claim, origin, graph, place=match.chance)
        findings.append(Finding(claim.claim, claim.confidence, "abi", alternatives=offered, signals=signals))
    return LearnResult.of(1, workspace.queue.submit(findings, LEAST_CHANCE))


def other_ontology(other: Closure, language: str, ours: Container[str]) -> tuple[Ontology, Facts]:
    """Without the concepts that it imports or has retired, or that are `ours` under the same IRI."""
    profile = other.profile()
    facts, wanted = other.facts(profile), primary_language(language)
    foreign = facts.retired.keys() | facts.imported | {iri for iri in facts.concepts if iri in ours}
    names = [name for name in facts.names if profile.language_of(name.language) == wanted]
    if not (names := [name for name in names if name.concept not in foreign]):
        file = other.source.path.name
        raise InputError(f"{file} has no concepts of its own with a name in “{language}”. --lang chooses another.")
    return Ontology.tidied(names, facts.edges, {d.concept: d.text for d in facts.definitions}), facts
