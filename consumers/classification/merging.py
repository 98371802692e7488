"""The synonyms that ABI finds for some documents, beyond those that the ontology states."""

from collections import Counter
from collections.abc import Sequence

from consumers.classification.index import Indexer
from consumers.classification.texts import AnalysedText
from kg.model.concept import EXACT, SYNONYM, Name
from kg.progress import Progress
from kg.workspace import Workspace
from learners.extraction.parsing import Parse, parse_texts, spacy_model_for
from learners.extraction.phrases import PhraseUsage
from learners.pipeline import Pipeline
from learners.synonyms.learner import MIN_SYNONYMS

_MOST_PHRASES = 5000
_MOST_PARSED = 3_000_000  # characters
_CHUNK = 100  # documents
# Nouns that frame a statement. A phrase that ends in one names no concept.
_VAGUE_NOUNS = frozenset(
    """
    accuracy al amount approach aspect case cause change component day degree difference effect evidence example fact
    factor feature finding form group hour increase kind lot majority member method minute month number one outcome part
    people percent performance period person portion presence problem process reason report result role series sort
    study subject technique term thing time type use value variety way week year
    """.split()
)


def find_synonyms(
    workspace: Workspace, texts: Sequence[AnalysedText], indexer: Indexer, progress: Progress, *, keep: bool
) -> tuple[list[Name], dict[str, str]]:
    """The phrases that name a concept in other words, and for each concept that repeats another, that other."""
    pipeline = Pipeline.of(workspace, progress=progress)
    if len(pipeline.ontology.synonyms) < MIN_SYNONYMS or not (predictor := pipeline.predictor()).can_predict(SYNONYM):
        progress.warn(f"ABI needs about {MIN_SYNONYMS} synonyms to learn from. Only the ontology's are merged.")
        return [], {}
    phrases, mentioned = _phrases_and_concepts(texts, indexer, progress)
    pipeline.encoder.stores = keep
    named = predictor.concepts_named(phrases)
    merged: dict[str, str] = {}
    for pair in predictor.duplicates(among=mentioned):
        if pair.other not in (*merged, *merged.values()) and pair.one not in merged:
            merged[pair.other] = pair.one
    return [Name(iri, phrase, indexer.language, EXACT) for phrase, iri in named.items()], merged


def _phrases_and_concepts(
    texts: Sequence[AnalysedText], indexer: Indexer, progress: Progress
) -> tuple[list[str], set[str]]:
    """The commonest noun phrases that hold no mention. Of a large collection, each document's opening must do."""
    share = min(1, _MOST_PARSED / sum(len(one.text) + 1 for one in texts))
    openings, model = (
        [one.text[: round(share * len(one.text))] for one in texts],
        spacy_model_for(indexer.language, progress),
    )
    counts, mentioned = Counter[str](), set[str]()
    for first in progress.track(range(0, len(texts), _CHUNK), "Collecting terms"):
        chunk = openings[first : first + _CHUNK]
        for text, parse in zip(chunk, map(Parse.from_json, parse_texts(chunk, model)), strict=True):
            mentions = indexer.mentions(text)
            mentioned.update(one.iri for one in mentions)
            taken = {at for one in mentions for at in range(one.start, one.end)}
            phrases = {
                " ".join((singular or text[start:end]).lower().split())
                for sentence in parse.sentences
                for start, end, use, singular in sentence.phrases
                if not use & PhraseUsage.NOUNLESS and taken.isdisjoint(range(start, end))
            }
            counts.update(sorted(phrase for phrase in phrases if phrase.split()[-1] not in _VAGUE_NOUNS))
    return [phrase for phrase, _ in counts.most_common(_MOST_PHRASES)], mentioned
