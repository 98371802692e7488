"""Which of the documents' phrases could be terms at all, and how to spell them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain

from kg.lookup.annotation.words import TOKEN, is_acronym, stem, stems
from kg.model.concept import IS_A, SYNONYM
from kg.model.names import unqualified
from learners.extraction.corpus import Corpus, TermStatistics
from learners.extraction.phrases import PhraseUsage
from learners.names import classical_singulars, head_and_modifier, key_of, words_of

_ONLY_INSIDE = 0.7  # of its uses in one longer phrase, which makes it a fragment of that
_ALWAYS_PLURAL = 8  # uses without one in the singular, as of "economies of scale"
_RETIRED_MARKS = ("obsolete ", "deprecated ")


class KnownNames:
    """The ontology's names as a set that also matches their inflected, reordered and rehyphenated forms."""

    def __init__(self, names: Iterable[str]) -> None:
        texts = {_unmarked(unqualified(name).replace("_", " ")) for name in names}
        self._forms = {form for text in texts for form in _forms(text)}

    def __contains__(self, text: str) -> bool:
        return any(not self._forms.isdisjoint(_forms(one)) for one in (text, *classical_singulars(text)))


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
    """With the known names among them."""
    texts = chain(names, (spelling for term in corpus.terms.values() for spelling, _ in term.spellings))
    words, found = {word for text in texts for word in text.lower().split()}, []
    heads = {head_and_modifier(name)[0] for name in names}
    for key, term in corpus.terms.items():
        relations = corpus.term_relations.get(key, {})
        supports = [support for (relation, _), support in relations.items() if relation in (IS_A, SYNONYM)]
        supports += corpus.broader_terms.get(key, {}).values()
        stated = max((support.probability for support in supports), default=0.0)
        is_introduced = term.abbreviated or term.introductions or term.emphasised
        recurs = corpus.is_small or term.support.documents >= 2
        recurs = recurs and term.headings < term.count + (" " in key)  # a word that is only ever a heading is none
        if is_introduced or ((recurs or stated) and not _is_fragment(key, term, corpus)):
            text = _in_running_case(_spelling(term, words, heads), term, corpus)
            is_plural_of_another = any(
                key_of(one) in corpus.terms and key_of(one) != key for one in classical_singulars(text)
            )
            if not is_plural_of_another and _is_well_formed(text, term, corpus):
                found.append(CandidateTerm(key, text, term, stated))
    return found


def _is_fragment(key: str, term: TermStatistics, corpus: Corpus) -> bool:
    """As "cell carcinoma" is. "Subdural hematoma" is a phrase, though "chronic" may always stand before it."""
    if term.times(PhraseUsage.WHOLE | PhraseUsage.JOINED) or corpus.share_inside(key) < _ONLY_INSIDE:
        return False
    opens_a_phrase = 2 * term.times(PhraseUsage.ADJECTIVAL | PhraseUsage.PARTICIPIAL) > term.count
    return term.support.documents < 2 or not opens_a_phrase or bool(term.times(PhraseUsage.MODIFYING))


def _is_well_formed(text: str, term: TermStatistics, corpus: Corpus) -> bool:
    if len(text) < 3 or is_acronym(text):  # nothing but its definition says what an acronym stands for
        return False
    if any(_is_broken(word, corpus) for word in text.split() if "-" in word):
        return False
    # A phrase around an author's abbreviation means nothing outside that paper.
    coined = (word.removesuffix("s") in corpus.short_forms for word in TOKEN.findall(text) if is_acronym(word))
    return bool(term.abbreviated) or not any(coined)


def _is_broken(word: str, corpus: Corpus) -> bool:
    """As "instru-ment" is, by the end of a line."""
    return corpus.word_counts[stem(word.replace("-", ""))] > min(corpus.word_counts[part] for part in stems(word))


def _spelling(term: TermStatistics, words: set[str], heads: set[str]) -> str:
    """The commonest, with the fewest capitals, since sentences and titles add them. The singular if it is in use.

    `heads` are those of the ontology's names, as they are spelt.
    """
    counts: dict[str, int] = {}
    for (spelling, _), count in term.spellings.items():
        counts[spelling.lower()] = counts.get(spelling.lower(), 0) + count
    # The tagger takes a plural with capitals for a name.
    plurals = {spelling.lower() for spelling, singular in term.spellings if singular}
    text, singular = min(
        term.spellings,
        key=lambda s: (-counts[s[0].lower()], s[0].lower() in plurals and not s[1], sum(map(str.isupper, s[0])), s[0]),
    )
    if not singular and text.lower().removesuffix("s") in counts:
        singular = text.removesuffix("s")
    # The tagger takes "pancreas" for a plural, so the word must have been seen without its ending.
    is_seen = singular and words.issuperset(singular.lower().split())
    return (
        singular
        if is_seen
        and (singular.lower() in counts or term.count < _ALWAYS_PLURAL or head_and_modifier(singular)[0] in heads)
        else text
    )


def _in_running_case(text: str, term: TermStatistics, corpus: Corpus) -> str:
    """Without the capitals that only a heading or the start of a sentence gave it."""

    def lowered(match: re.Match[str]) -> str:
        word = match[0].lower()
        with_capital, without = corpus.capitals[word, True], corpus.capitals[word, False]
        is_name = with_capital > without or (not without and term.times(PhraseUsage.PROPER) == term.count)
        return match[0] if is_name or not match[0].istitle() or len(word) == 1 else word

    return text if 2 * term.capitalised > term.count else TOKEN.sub(lowered, text)
