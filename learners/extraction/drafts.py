"""The words that describe a term, made to stand alone as its definition."""

import re
from collections.abc import Iterable
from itertools import takewhile

from spacy.tokens import Span, Token

_REFERENCE = re.compile(r" ?[(\[](?:[^()\[\]]*(?:\d|\b[Ss]ee\b|\bFig|\bTable)[^()\[\]]*|\W*)[)\]]")
_IRREGULAR = {"are": "is", "have": "has", "were": "was", "do": "does"}
_OPENING = re.compile(r"^(?:(?:the )?(?:when|if)|this|these|such) ", re.IGNORECASE)


def draft_of(description: Span, continuation: Span | None = None) -> str:
    """In the singular, as definitions are: "cells that store fat" gives "a cell that stores fat"."""
    if not (tokens := _noun_phrase([*description, *(continuation or ())])):
        return ""
    if len(tokens) > 1 and tokens[0].lower_ == "those" and opening_noun(tokens[1:]) is not None:
        tokens = tokens[1:]
    changes = _in_singular(tokens)
    words = [changes.get(token.i, token.lower_ if _has_idle_capital(token) else token.text) for token in tokens]
    spaces = [token.whitespace_ or " " * (token.i == description.end - 1) for token in tokens]
    text = _tidied("".join(word + space for word, space in zip(words, spaces, strict=True)))
    return with_article(text) if changes and tokens[0].pos_ != "DET" else text


def as_situation(clause: Span, genus: str = "situation") -> str:
    text = "".join((token.lower_ if _has_idle_capital(token) else token.text) + token.whitespace_ for token in clause)
    return with_article(f"{genus} in which {text}") if (text := _tidied(text)) else ""


def as_relative(genus: str, predicate: Span) -> str:
    """As "society" and "rely on herds" give "a society that relies on herds"."""
    verbs = [next((token for token in predicate if token.pos_ != "ADV"), predicate[0])]
    main = verbs[0].head if verbs[0].dep_.startswith("aux") else verbs[0]
    verbs += [one for one in main.conjuncts if not any(child.dep_.startswith(("nsubj", "aux")) for child in one.lefts)]
    changes = {
        verb.i: _third_person(verb.lower_) for verb in verbs if verbs[0].tag_ == "VBP" and verb.tag_ in ("VBP", "VB")
    }
    text = _tidied("".join(changes.get(token.i, token.text) + token.whitespace_ for token in predicate))
    return with_article(f"{genus} that {text}") if text else ""


def opening_noun(tokens: Iterable[Token]) -> Token | None:
    """The head of the noun phrase that they start with, if that has no determiner."""

    def belongs(token: Token) -> bool:
        joins_adjectives = token.pos_ in ("CCONJ", "PUNCT") and token.i > 0 and token.nbor(-1).pos_ == "ADJ"
        return (
            token.pos_ in ("ADJ", "NOUN", "PROPN")
            or token.text == "-"
            or token.dep_ in ("amod", "advmod")
            or joins_adjectives
        )

    run = takewhile(belongs, tokens)
    return next((token for token in reversed(list(run)) if token.pos_ == "NOUN"), None)


def with_article(text: str) -> str:
    return f"{'an' if re.match(r'[aeiou](?<!u(?=ni|s|t))(?<!e(?=u))', text) else 'a'} {text}"


def _noun_phrase(tokens: list[Token]) -> list[Token]:
    """Up to where the sentence goes on with another predicate. None is left of what is a sentence itself."""
    if len(tokens) > 2 and 2 * sum(token.is_title for token in tokens) > len(tokens):  # a heading
        return []
    inside = {token.i for token in tokens}
    for at, token in enumerate(tokens):
        verb = token.head if token.dep_.startswith("aux") else token
        if token.tag_ in ("WDT", "WP", "WP$", "WRB") or token.lower_ == "that":
            break  # the parser often misjudges where such a clause ends
        if token.tag_ in ("VBZ", "VBP", "VBD", "MD") and (verb.dep_ == "ROOT" or verb.head.i not in inside):
            before = [other for other in tokens[:at] if other.pos_ != "ADV" or other.i < token.i - 1]
            if before and before[-1].pos_ == "CCONJ":
                return before[:-1]
            if any(child.dep_.startswith("nsubj") and child.i in inside for child in verb.lefts):
                return []
    return tokens


def _tidied(text: str) -> str:
    text = " ".join(_REFERENCE.sub("", text).split()).strip(' .,;:—–“”"')
    is_balanced = text.count("(") == text.count(")") and text.count("“") == text.count("”")
    return _OPENING.sub("a ", text) if is_balanced else re.split(r" ?[()“”]", text)[0]


def _has_idle_capital(token: Token) -> bool:
    return not token.i and token.pos_ != "PROPN" and token.text[1:] == token.text[1:].lower()


def _in_singular(tokens: list[Token]) -> dict[int, str]:
    """The words that change, by their numbers. Nothing does if the plural is counted or definite."""
    head = opening_noun(tokens)
    is_counted = tokens[0].is_stop or tokens[0].like_num or tokens[0].lower_ in ("multiple", "numerous", "different")
    if head is None or head.tag_ != "NNS" or head.lemma_ == head.lower_ or is_counted:
        return {}
    changes = {head.i: head.lemma_}
    for verb in (child for child in head.rights if child.dep_ == "relcl"):
        if any(child.dep_.startswith("nsubj") and child.tag_ in ("WDT", "WP") for child in verb.lefts):
            for clause in (verb, *verb.conjuncts):
                finite = next((child for child in clause.lefts if child.dep_.startswith("aux")), clause)
                if finite.tag_ == "VBP" or (finite.tag_ == "VB" and verb.tag_ == "VBP") or finite.lower_ == "were":
                    changes[finite.i] = _third_person(finite.lower_)
    return changes


def _third_person(verb: str) -> str:
    return _IRREGULAR.get(verb) or re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|o)$", r"\1e", verb)) + "s"
