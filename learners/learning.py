"""One run of `learn`: documents in, proposals in the queue."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kg.documents.document import Document
from kg.errors import InputError
from kg.lookup.concepts import Concepts
from kg.lookup.recogniser import Recogniser
from kg.model.concept import IS_A, SYNONYM
from kg.model.names import normalise, unqualified
from kg.model.proposal import Kind
from kg.progress import SILENT, Progress
from kg.reasoning.hierarchy import Hierarchy
from kg.workspace import Workspace
from learners.encoder import Encoder, default_encoder
from learners.lexicon import RELATIONS, SAME_MEANING, Lexicon, bag_of
from learners.proposing import Proposer
from learners.relations.learner import RelationLearner
from learners.substitutions import Substitutions
from learners.synonyms.learner import SynonymLearner
from learners.terms.corpus import Corpus, Term
from learners.terms.cues import HINTED, CueFinder
from learners.terms.relevance import relevance
from learners.terms.sentences import load_pipeline, read_sentences

_SMALL_CORPUS = 100  # documents. In a larger one, a real term turns up in two of them.


@dataclass(frozen=True)
class LearnResult:
    documents: int
    proposals: int  # that were not in the queue, or decided, before
    kinds: dict[Kind, int]


def learn(
    workspace: Workspace,
    documents: Sequence[Document],
    language: str | None = None,
    progress: Progress = SILENT,
    seed: int = 0,
) -> LearnResult:
    concepts, language = workspace.concepts, workspace.queue.language(language)
    names, edges = concepts.all_names(language), concepts.all_edges()
    if not any(name.scope == "label" and bag_of(name.text) for name in names):
        raise InputError(f"The ontology has no labels in “{language}” to learn from. Choose the language with --lang.")

    recogniser = Recogniser(name for name in names if name.scope in SAME_MEANING)
    associations = sorted({edge.relation for edge in edges} - set(RELATIONS))
    corpus = Corpus(recogniser, CueFinder(map(concepts.phrase, associations)))
    pipeline = load_pipeline(language, progress)
    for sentence in read_sentences(documents, pipeline, recogniser, _definitions(concepts), progress):
        corpus.add(sentence)

    encoder = Encoder(workspace.settings.learning.encoder or default_encoder(language), workspace.cache, progress)
    lexicon = Lexicon(names, edges, encoder)
    substitutions = Substitutions(lexicon)
    relations = RelationLearner(lexicon, substitutions, seed, progress)
    synonyms = SynonymLearner(lexicon, substitutions, seed, progress)
    proposer = Proposer(
        lexicon, Hierarchy(edges), relations, synonyms, language, concepts.profile.capitalised, progress
    )

    # A reordered or retired name is nothing new.
    every_name = names + concepts.all_names(language, retired=True)
    known = {bag_of(unqualified(name.text)) - {"obsolete"} for name in every_name}
    terms = [term for term in corpus.terms.values() if bag_of(term.text) not in known]
    # In a small corpus the rare terms stay for now: `relevance` needs them as negative examples.
    terms = [term for term in terms if len(documents) < _SMALL_CORPUS or _recurs(term, len(documents))]
    scores = relevance([term.text for term in terms], list(corpus.known.values()), lexicon, encoder, seed)
    terms = [replace(term, relevance=score) for term, score in zip(terms, scores, strict=True)]
    terms = [term for term in terms if _recurs(term, len(documents))]
    findings = [*proposer.for_terms(terms), *proposer.for_pairs(corpus)]
    findings.sort(key=lambda finding: (-finding.confidence, finding.claim.key))
    workspace.queue.add_documents(documents)
    kinds = workspace.queue.submit(findings)
    return LearnResult(len(documents), kinds.total(), {kind: kinds[kind] for kind in Kind})


def _recurs(term: Term, documents: int) -> bool:
    if any(cue.weight > HINTED for (relation, _), cue in term.cues.items() if relation in (IS_A, SYNONYM)):
        return True
    return (term.spellings.total() if documents < _SMALL_CORPUS else term.support.documents) >= 2


def _definitions(concepts: Concepts) -> dict[str, str]:
    """Each definition that belongs to one concept alone."""
    owners: dict[str, set[str]] = {}
    for definition in concepts.all_definitions():
        owners.setdefault(normalise(definition.text), set()).add(definition.concept)
    return {text: min(iris) for text, iris in owners.items() if len(iris) == 1}
