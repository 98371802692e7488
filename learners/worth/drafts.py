"""Signals of whether what a sentence says of a term is a true and usable definition."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

from learners.extraction.corpus import Corpus, TermStatistics, TextLocation
from learners.extraction.drafts import with_article
from learners.extraction.introductions import Introduction
from learners.extraction.sentences.word_roles import PRAISE, ROLE_NOUNS
from learners.genus import genus_of
from learners.ml.encoder import Encoder
from learners.names import bag_of, head_and_modifier, head_of, key_of
from learners.worth.model import Case, Question, Signals, WorthModel

_MOST_DRAFTS, _SHORTEST = 4, 4  # for a term; words
_ASIDES = re.compile(r", like [^,]+,(?= )|, (?:as when|say|for example|for instance),? .*|,? (?:and|or)$")
_ONE = re.compile(r"one(?= (?:where|in which|that|which|who|whose|with) )")
_GRAMMAR = {
    "relative clause": r"\b(?:that|which|who|whose|where)\b",
    "points outside": r"\b(?:this|these|those|here|above|following|former|latter|such(?! as))\b",
    "speaks of people": r"\b(?:we|our|you|your|i|my|he|she|his|her)\b",
    "pronoun": r"\b(?:it|its|they|their|them)\b",
    "past": r"\b(?:was|were|had|did|been)\b",
    "hedged": r"\b(?:may|might|could|would|should|will|often|usually)\b",
    "negated": r"\b(?:not|no|only|but)\b",
    "superlative": r"\b(?:most|more|less|\w{3,}est)\b",
    "examples": r"\b(?:such as|for example|including|e\.g)\b",
    "digit": r"\d",
    "opens with a": r"^an? ",
    "opens with the": r"^the ",
    "opens with one of": r"^(?:one|some|another|part) ",
    "situation": r"^a situation in which",
    "passive": r"^\S+ \S+ that is \w+ed\b",
    "adjective": r"^\S+ \S+ that is (?!\w+ed\b)",
    "of after the genus": r"^(?:\S+ ){1,4}of ",
    "comma": ",",
}


class Draft(NamedTuple):
    """A definition as a document words it."""

    text: str
    probability: float
    location: TextLocation


def drafts(
    terms: Mapping[str, TermStatistics],
    keys: Mapping[str, float],
    parents: Mapping[str, Sequence[str]],
    corpus: Corpus,
    encoder: Encoder,
    model: WorthModel,
) -> dict[str, list[Draft]]:
    """For each term, the best first.

    `keys` has the worth of those that are new, and `parents` the labels above those that are concepts already.
    """
    found = [(text, _standing_alone(text, one), at) for text, term in terms.items() for one, at in _distinct(term)]
    if not found:
        return {}
    columns = zip(*((text, one.definition, genus_of(one.definition) or "-") for text, one, _ in found), strict=True)
    names, definitions, genera = (encoder.encode(texts, "Encoding definitions") for texts in columns)
    cases, rarities = (
        [],
        encoder.rarities([head_and_modifier(genus_of(one.definition) or "-")[0] for _, one, _ in found]),
    )
    for row, (text, one, at) in enumerate(found):
        sentence = corpus.quote(at)
        signals = _of_wording(text, one, sentence.quote, sentence.marks[0][0]) | _of_use(terms[text], at)
        signals |= {
            "like the term": float(names[row] @ definitions[row]),
            "genus like the term": float(names[row] @ genera[row]),
            "rarity of the genus": rarities[row],
            "key term": keys.get(text, 0),
        }
        if above := parents.get(text):
            labels = encoder.encode(above, "Encoding names")
            signals |= {"known": 1, "like its parents": float((labels @ definitions[row]).max())}
        cases.append(Case(text, draft_key(one.definition), signals, one.definition))
    ranked: dict[str, list[Draft]] = {}
    for (text, one, at), probability in zip(found, model.probabilities(Question.DEFINITION, cases), strict=True):
        ranked.setdefault(text, []).append(Draft(one.definition, probability, at))
    return {text: sorted(own, key=lambda draft: -draft.probability) for text, own in ranked.items()}


def draft_key(text: str) -> str:
    """Names a draft among the verdicts, which keep no sentence of anybody's book."""
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _standing_alone(text: str, found: Introduction) -> Introduction:
    """Without its examples, and with the term's head for the "one" of "a flat tax is one where …"."""
    definition = _ASIDES.sub("", re.sub(r"^(?:An?|The) ", lambda article: article[0].lower(), found.definition))
    if pronoun := _ONE.match(definition):
        definition = with_article(head_and_modifier(text)[0]) + definition[pronoun.end() :]
    return found._replace(definition=definition) if len(definition.split()) >= _SHORTEST else found


def _distinct(term: TermStatistics) -> list[tuple[Introduction, TextLocation]]:
    # Where a document dwells on a term, its first statement about it is the likeliest to define it.
    predicates = sorted(term.predicates, key=lambda found: -term.by_document[found[1].document])[:2]
    long = (found for found in (*term.definitions, *predicates) if len(found[0].definition.split()) >= _SHORTEST)
    by_wording: dict[str, tuple[Introduction, TextLocation]] = {}
    for found in long:
        by_wording.setdefault(key_of(found[0].definition), found)
    return list(by_wording.values())[:_MOST_DRAFTS]


def _of_wording(text: str, found: Introduction, sentence: str, offset: int) -> Signals:
    definition, genus = found.definition, genus_of(found.definition).lower()
    words = definition.split()
    return {
        f"cue: {found.cue}": 1,
        "main clause": found.is_main,
        f"after {found.article or 'no article'}": 1,
        "opens the sentence": offset <= len("The "),
        "words": log(len(words)),
        "short": max(0, 9 - len(words)),
        "long": max(0, len(words) - 25),
        "share of the sentence": len(definition) / len(sentence),
        "little but the genus": len(words) - len(genus.split()) < 4,
        "words of the genus": min(len(genus.split()), 6),
        "circular": bag_of(text) <= bag_of(definition),
        "shares the head": head_of(text) == head_of(genus),
        "genus is a role": head_of(genus) in ROLE_NOUNS,
        "genus praises": not PRAISE.isdisjoint(genus.split()),
        "capitals": min(sum(word[0].isupper() for word in words), 3),
        "question": sentence.endswith("?"),
        "sentence is an example": bool(re.search(_GRAMMAR["examples"], sentence[:offset].lower())),
        "term of one word": " " not in text,
        **{name: bool(re.search(pattern, definition.lower())) for name, pattern in _GRAMMAR.items()},
    }


def _of_use(term: TermStatistics, at: TextLocation) -> Signals:
    return {
        "at first use": term.first_sentences.get(at.document, 0) >= at.sentence - 2,
        "uses": log(term.count),
        "uses here": log(max(term.by_document[at.document], 1)),
        "share of uses here": term.by_document[at.document] / term.count,
        "rivals": log(len(term.definitions) + len(term.predicates)),
        "first statement": at == next((own for _, own in term.predicates if own.document == at.document), None),
        "heading": min(term.headings + term.emphasised, 1),
    }
