"""Signals of whether a short form is established, or was coined for one paper."""

from math import exp, log, log1p

from learners.extraction.corpus import Corpus
from learners.names import key_of, words_of
from learners.worth.model import Case, Signals


def abbreviation_case(short: str, name: str, documents: int, corpus: Corpus) -> Case:
    """`documents` define the short form as that name."""
    long_forms, used, term = corpus.short_forms[short], corpus.terms.get(key_of(short)), corpus.terms.get(key_of(name))
    signals: Signals = {
        "documents": log(documents),
        "one document": documents == 1,
        "share": (documents + 0.5) / (sum(support.documents for support in long_forms.values()) + 0.5),
        "two letters": sum(map(str.isalnum, short)) < 3,
        "initials": short.lower() == "".join(word[0] for word in words_of(name)),
        "of this very name": key_of(name) in long_forms,
        "small letters": short != short.upper(),
        "documents that use it": log1p(used.support.documents if used else 0),
        "documents that use the name": log1p(term.support.documents if term else 0),
        "the name is introduced": bool(term and term.introductions),
        "short forms in the documents": log(len(corpus.short_forms) / (corpus.sentences + 100)),
    }
    return Case(short, name, signals)


def importance_of(case: Case) -> float:
    """A short form is worth the more, the more documents have it and the less else it can stand for."""
    documents = exp(max(case.signals["documents"], case.signals["documents that use it"] - log(2)))
    doubts = case.signals["two letters"] + (not case.signals["of this very name"])
    return documents / (documents + 1 + 2 * doubts)
