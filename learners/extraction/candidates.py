"""Which of the documents' phrases could be terms at all, and how to spell them."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from kg.lookup.annotation.words import TOKEN, is_acronym, stem, stems
from kg.model.concept import IS_A, SYNONYM
from kg.model.names import unqualified
from learners.extraction.corpus import Corpus, TermStatistics
from learners.extraction.english import QUALIFIERS, VAGUE_NOUNS
from learners.extraction.phrases import PhraseUsage
from learners.names import head_of, key_of, words_of

_ONLY_INSIDE = 0.7  # of its uses in one longer phrase, which makes it a fragment of that
_OWN_HEAD = 10  # names that end in a vague noun, which show that it is none in this field
_VAGUE = frozenset(stems(" ".join(VAGUE_NOUNS | QUALIFIERS)))
_RETIRED_MARKS = ("obsolete ", "deprecated ")


class KnownNames:
    """The ontology's names as a set that also matches their inflected, reordered and rehyphenated forms."""

    def __init__(self, names: Iterable[str]) -> None:
        texts = {_unmarked(unqualified(name).replace("_", " ")) for name in names}
        self._forms = {form for text in texts for form in _forms(text)}

    def __contains__(self, text: str) -> bool:
        return not self._forms.isdisjoint(_forms(text))


def _forms(text: str) -> tuple[str, str]:
    return key_of(text), "".join(words_of(text))


def _unmarked(name: str) -> str:
    return next((name[len(mark) :] for mark in _RETIRED_MARKS if name.lower().startswith(mark)), name)


@dataclass(frozen=True)
class CandidateTerm:
    """A phrase of the documents that passed the filters, in its preferred spelling."""

    key: str
    text: str
    term: TermStatistics
    stated: float  # the probability that a sentence says what it is


def candidates(corpus: Corpus, names: Collection[str]) -> list[CandidateTerm]:
    """The known names among them serve as examples of what a term is like."""
    heads, found = Counter(map(head_of, names)), []
    texts = chain(names, (spelling for term in corpus.terms.values() for spelling, _ in term.spellings))
    words = {text.rpartition(" ")[2].lower() for text in texts}
    vague = {word for word in _VAGUE if heads[word] < _OWN_HEAD or word in QUALIFIERS}
    for key, term in corpus.terms.items():
        relations = corpus.term_relations.get(key, {})
        stated = max(
            (s.probability for (relation, _), s in relations.items() if relation in (IS_A, SYNONYM)), default=0.0
        )
        recurs = corpus.is_small or term.support.documents >= 2
        stands_alone = (
            term.times(PhraseUsage.WHOLE | PhraseUsage.JOINED)
            or term.abbreviated
            or corpus.share_inside(key) < _ONLY_INSIDE
        )
        if (
            (recurs or stated or term.abbreviated)
            and stands_alone
            and term.times(PhraseUsage.COORDINATED) < 0.7 * term.count
        ):
            text = _spelling(term, words)
            if _is_well_formed(text, term, corpus, vague):
                found.append(CandidateTerm(key, text, term, stated))
    return found


def _is_well_formed(text: str, term: TermStatistics, corpus: Corpus, vague: set[str]) -> bool:
    if len(text) < 3 or is_acronym(text):  # nothing but its definition says what an acronym stands for
        return False
    if any(_is_broken(word, corpus) for word in text.split() if "-" in word):
        return False
    if term.abbreviated:
        return True
    if head_of(text) in vague or stems(text)[-1] in vague or key_of(text) in _VAGUE:
        return False
    first, _, rest = text.partition(" ")
    if first.lower() in QUALIFIERS and rest:
        # "Minor third" is a term if thirds are hardly spoken of otherwise.
        plain = corpus.terms.get(key_of(rest))
        return term.support.documents >= 3 and plain is not None and 2 * term.count > plain.count
    # A phrase around an author's abbreviation means nothing outside that paper.
    return not any(word.removesuffix("s") in corpus.short_forms for word in TOKEN.findall(text) if is_acronym(word))


def _is_broken(word: str, corpus: Corpus) -> bool:
    """As "instru-ment" is, by the end of a line."""
    return corpus.word_counts[stem(word.replace("-", ""))] > min(corpus.word_counts[part] for part in stems(word))


def _spelling(term: TermStatistics, words: set[str]) -> str:
    """The commonest, with the fewest capitals, since sentences and titles add them. The singular if there is one."""
    counts: dict[str, int] = {}
    for (spelling, _), count in term.spellings.items():
        counts[spelling.lower()] = counts.get(spelling.lower(), 0) + count
    # The tagger takes a plural with capitals for a name.
    plurals = {spelling.lower() for spelling, singular in term.spellings if singular}
    text, singular = min(
        term.spellings,
        key=lambda s: (s[0].lower() in plurals, -counts[s[0].lower()], not s[1], sum(map(str.isupper, s[0])), s[0]),
    )
    # The tagger takes "pancreas" for a plural, so the word must have been seen without its ending.
    return singular if singular and singular.rpartition(" ")[2].lower() in words else text
