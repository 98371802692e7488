"""The synonyms that ABI finds for some documents, beyond those that the ontology states."""

from collections import Counter
from collections.abc import Iterator, Sequence

from consumers.classification.index import Indexer, between
from consumers.classification.texts import Text, without_links
from kg.lookup.languages import language_of
from kg.lookup.passage import Gap, Passage
from kg.model.concept import EXACT, Name
from kg.model.names import primary_language
from kg.progress import Progress
from kg.workspace import Workspace
from learners.studying import Study
from learners.synonyms import matching
from learners.synonyms.learner import FEWEST_SYNONYMS
from learners.terms.english import QUALIFIERS, VAGUE_NOUNS

_MOST_PHRASES = 5000
_MOST_WORDS = 3


def find_synonyms(
    workspace: Workspace, texts: Sequence[Text], indexer: Indexer, progress: Progress
) -> tuple[list[Name], dict[str, str]]:
    """The phrases that name a concept in other words, and for each concept that repeats another, that other."""
    study = Study.of(workspace, progress=progress)
    if len(study.ontology.synonyms) < FEWEST_SYNONYMS or not (models := study.models()[0]).synonyms:
        progress.warn(f"ABI needs about {FEWEST_SYNONYMS} synonyms to learn from. Only the ontology's are merged.")
        return [], {}
    phrases, mentioned = Counter[str](), set[str]()
    for text in progress.track(texts, "Collecting terms"):
        mentions = indexer.mentions(text.text)
        mentioned.update(one.iri for one in mentions)
        phrases.update(
            sorted({one for part in between(text.text, mentions) for one in _phrases(part, indexer.language)})
        )
    asked = [phrase for phrase, _ in phrases.most_common(_MOST_PHRASES)]
    named = matching.concepts_named(models.lexicon, models.synonyms, asked, progress)
    merged: dict[str, str] = {}
    for pair in matching.duplicates(models.lexicon, models.synonyms, progress, among=mentioned):
        if pair.other not in (*merged, *merged.values()) and pair.one not in merged:
            merged[pair.other] = pair.one
    return [Name(iri, phrase, indexer.language, EXACT) for phrase, iri in named.items()], merged


def _phrases(text: str, language: str) -> Iterator[str]:
    """Runs of words that no stop word and no punctuation divides."""
    passage, small = Passage(without_links(text).lower()), language_of(primary_language(language)).small
    first = 0
    for last, word in enumerate(passage.words):
        if word in small or word in QUALIFIERS or not word.isalpha():
            first = last + 1
            continue
        first = first if passage.gap(last) in (Gap.SPACE, Gap.HYPHEN) else last
        if word.removesuffix("s") not in VAGUE_NOUNS:
            for start in range(max(first, last + 1 - _MOST_WORDS), last + 1):
                yield " ".join(passage.text[passage.starts[start] : passage.ends[last]].split())
