"""Signals of whether a phrase is a term or a passing description, from the documents alone."""

from collections import Counter
from collections.abc import Sequence
from math import log, log1p

import numpy as np

from kg.lookup.annotation.words import TOKEN, is_acronym, stem
from learners.extraction.candidates import CandidateTerm
from learners.extraction.corpus import Corpus, TermStatistics
from learners.extraction.introductions import Cue
from learners.extraction.phrases import PhraseUsage
from learners.genus import genus_of
from learners.ml.arrays import unit
from learners.ml.encoder import Encoder
from learners.names import endings, head_and_modifier, key_of, words_of
from learners.worth.model import Signals

_USES = {str(use.name).lower(): int(use) for use in PhraseUsage}
_RELATIONAL = ("al", "ic", "ar", "ary", "ory", "ive", "ian", "oid", "ist")  # endings of adjectives that name kinds
_TOPICAL = 300  # of the likeliest terms, which stand for the documents' subject


class UsageSignals:
    """How the documents introduce, repeat and combine a phrase and its words."""

    def __init__(self, corpus: Corpus, candidates: Sequence[CandidateTerm], encoder: Encoder) -> None:
        self._corpus, self._encoder = corpus, encoder
        self._size = log(corpus.sentences + 1)
        self._as_head, self._as_modifier, self._genera = Counter[str](), Counter[str](), Counter[str]()
        self._kinds, self._introduced_kinds, self._graded = Counter[str](), Counter[str](), Counter[str]()
        self._introduced_heads, self._introduced_modifiers = Counter[str](), Counter[str]()
        for candidate in candidates:
            head, modifier = map(stem, head_and_modifier(candidate.text))
            self._as_head[head] += 1
            self._as_modifier[modifier] += 1
            self._graded[modifier] += candidate.term.times(PhraseUsage.GRADED)
            self._kinds.update(endings(candidate.text))
            if candidate.term.introductions or candidate.term.abbreviated:
                self._introduced_kinds.update(endings(candidate.text))
                self._introduced_heads[head] += 1
                self._introduced_modifiers[modifier] += 1
            genera = {genus_of(found.definition) for found, _ in candidate.term.definitions}
            self._genera.update({key for genus in genera for key in (key_of(genus), *endings(genus))})
        words = sorted({word for candidate in candidates for word in head_and_modifier(candidate.text)})
        self._rarity = dict(zip(words, encoder.rarities(words), strict=True)) if words else {}

    def of(self, candidate: CandidateTerm) -> Signals:
        term, key = candidate.term, candidate.key
        count, documents = term.count, term.support.documents
        shares = {
            name: sum(n for own, n in term.uses.items() if own & use) / (count + 0.5) for name, use in _USES.items()
        }
        signals = {
            "corpus size": self._size,
            "uses": log(count),
            "used once": count == 1,
            "uses up to 10": log(min(count, 10)),
            "documents": log(documents),
            "one document": documents == 1,
            "share of documents": (documents / (len(self._corpus.digests) + 5)) ** 0.5,
            "most uses in a document": log(max(term.by_document.values())),
            **shares,
            "singular and plural": min(shares["plural"], 1 - shares["plural"]),
            "no determiner": max(
                0, shares["whole"] - shares["definite"] - shares["indefinite"] - shares["deictic"] - shares["plural"]
            ),
            "in openings": term.openings / (count + 1),
            "heading": min(term.headings, 1),
            "only a heading": term.headings == count,
            "capitalised": term.capitalised / (count + 0.5),
            "inside another": self._corpus.share_inside(key),
            "abbreviated": min(term.abbreviated, 1),
            "subject of statements": log1p(len(term.predicates)),
            "subject at first use": any(
                term.first_sentences.get(at.document, 0) >= at.sentence - 1 for _, at in term.predicates
            ),
            "stated kind": candidate.stated,
            "kinds": log1p(self._kinds[key]),
            "introduced kinds": log1p(self._introduced_kinds[key]),
            "genus of others": log1p(self._genera[key]),
            "stated parent of others": log1p(self._corpus.narrower_terms[key]),
            **_of_introductions(term),
            **self._of_words(candidate),
        }
        is_introduced = "introduced" in signals
        return signals | {
            "introduced, and one word": is_introduced and signals["one word"],
            "introduced, and used again": is_introduced * signals["uses up to 10"],
            "one word, and widespread": signals["one word"] * signals["share of documents"],
        }

    def of_meaning(self, candidates: Sequence[CandidateTerm]) -> list[Signals]:
        """For candidates that come with the likeliest first."""
        texts = [candidate.text for candidate in candidates]
        heads, modifiers = zip(*map(head_and_modifier, texts), strict=True)
        whole, head, modifier = (self._encoder.encode(own, "Encoding terms") for own in (texts, heads, modifiers))
        topical, is_compound = whole[:_TOPICAL], np.array([word != "-" for word in modifiers])
        subject, near = unit(topical.mean(0)), np.sort(whole @ topical.T, 1)[:, -6:-1]
        columns = {
            "on the subject": whole @ subject,
            "head on the subject": head @ subject,
            "modifier on the subject": modifier @ subject * is_compound,
            "near likely terms": near.sum(1) / 5,
            "like its head": (whole * head).sum(1) * is_compound,
            "like its modifier": (whole * modifier).sum(1) * is_compound,
            "words alike": (head * modifier).sum(1) * is_compound,
        }
        return [dict(zip(columns, row, strict=True)) for row in np.column_stack(list(columns.values())).tolist()]

    def _of_words(self, candidate: CandidateTerm) -> Signals:
        corpus, text, count = self._corpus, candidate.text, candidate.term.count
        words, tokens = words_of(text), TOKEN.findall(text)
        head, modifier = head_and_modifier(text)
        head_uses = max(corpus.word_counts[stem(head)], count)
        alone = corpus.terms.get(stem(head))
        signals: Signals = {
            "one word": len(words) == 1,
            "words past two": min(max(len(words) - 2, 0), 3),
            "hyphen": "-" in text,
            "digit": any(map(str.isdigit, text)),
            "capital": text != text.lower(),
            "acronym inside": any(map(is_acronym, tokens)),
            "short word inside": min(map(len, tokens)) < 3 and " of " not in text,
            "head takes of": alone.times(PhraseUsage.WITH_OF) / (alone.count + 2) if alone else 0,
            "head is deictic": alone.times(PhraseUsage.DEICTIC) / (alone.count + 2) if alone else 0,
            "head is an adjective": corpus.adjectives[stem(head)] / (corpus.adjectives[stem(head)] + head_uses),
        }
        if len(words) == 1:
            return signals | {"rarity of the word": self._rarity[head], "letters": log(len(text))}
        first, last = stem(modifier), stem(head)
        uses, partners = max(corpus.word_counts[first], count), self._as_modifier[first]
        tail = corpus.terms.get(" ".join(sorted(words[1:])))
        is_adjective = corpus.adjectives[first] > uses / 4
        return signals | {
            "rarity of the head": self._rarity[head],
            "rarity of the modifier": self._rarity[modifier],
            "share of its tail": log(count / max(tail.count, count)) if tail else 0,
            "share of its head": log(count / head_uses),
            "share of its modifier": log(count / uses),
            "heads of its modifier": log(partners),
            "modifiers of its head": log(self._as_head[last]),
            "modifier in introduced terms": (self._introduced_modifiers[first] + 0.1) / (partners + 2),
            "head in introduced terms": (self._introduced_heads[last] + 0.1) / (self._as_head[last] + 2),
            "modifier stands alone": log((corpus.adjectives[first] + 1) / (uses + 1)),
            "common adjective": is_adjective * max(0, 0.55 - self._rarity[modifier]),
            "very common modifier": self._rarity[modifier] < 0.33,
            "adjective with a comparative": any(corpus.adjectives[stem(form)] for form in _comparatives(modifier)),
            "graded modifier": self._graded[first] / (uses + 3),
            "relational adjective": modifier.endswith(_RELATIONAL),
            "participle": modifier.endswith(("ed", "ing")),
            "modifier is a term": first in corpus.terms and not corpus.adjectives[first],
            "tail is a compound": len(words) > 2 and tail is not None and tail.count > count,
        }


def _comparatives(word: str) -> list[str]:
    roots = {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    return [root + ending for root in roots for ending in ("er", "est")]


def _of_introductions(term: TermStatistics) -> Signals:
    if not (term.introductions or term.emphasised):
        return {}
    cues = {found.cue for found, _ in term.introductions} | ({Cue.NAMED} if term.emphasised else set())
    defining = [(found, at) for found, at in term.definitions if len(found.definition.split()) > 4]
    # An author explains a term where it first comes up, and then goes on to use it.
    firsts = [at for _, at in term.introductions if term.first_sentences.get(at.document, 0) >= at.sentence - 2]
    return {
        "introduced": 1,
        **{f"cue: {cue}": 1 for cue in cues},
        "introductions": log1p(len(term.introductions)),
        "share introduced": len(term.introductions) / (term.count + 1),
        "defined": bool(defining),
        "defined in a main clause": any(found.is_main for found, _ in defining),
        "defined after the": bool(defining) and all(found.article == "the" for found, _ in defining),
        "defined after a": any(found.article == "a" for found, _ in defining),
        "defined by a clause": any({"that", "which", "who"} & {*found.definition.split()} for found, _ in defining),
        "introduced at first use": bool(firsts),
        "uses where introduced": log(max([1, *(term.by_document[at.document] for _, at in term.introductions)])),
        "share where introduced": max([0, *(term.by_document[at.document] for _, at in term.introductions)])
        / term.count,
    }
