"""English wording that states a relation between two phrases of a sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from kg.lookup.words import is_acronym, stem
from kg.model.concept import IS_A, PART_OF, RELATED_TO, SYNONYM
from kg.model.names import normalise
from learners.terms.abbreviations import BRACKETED, abbreviates
from learners.terms.english import QUALIFIERS
from learners.terms.phrases import Phrase
from learners.terms.sentences import Sentence

# How much a cue adds to the log-odds that the network gives its pair.
STATED, LISTED, HINTED = 4.2, 2.8, 1.0
_ASSOCIATED = 3.3

_DROPPED = (QUALIFIERS - {"other", "such", "known", "related", "associated"}) | {
    *("the", "its", "their", "one", "two", "three", "four", "each", "every", "both"),
    *("also", "usually", "often", "normally", "mostly", "mainly", "traditionally", "sometimes", "really", "always"),
}
_DOUBT = re.compile(r"\b(not|no|never|neither|nor|whether|if|unless|may|might|could|rarely|unlike)\b|n['’]t|\?")

# Patterns are matched against the sentence with each phrase replaced by @ and its number.
_ONE = r"(?:an? )?@\d++"
_SERIES = rf"{_ONE}(?: , {_ONE})*"
# Without "and" or "or", a comma closes the list: "the dog, also called the hound, barks".
_MANY = rf"(?:{_SERIES}(?: ,)? (?:and|or) )*{_ONE}"
_FREE = r"(?<!\bof )(?<!\bin )(?<!\bon )(?<!\bto )(?<!\bby )(?<!with )(?<!\bfor )(?<!from )(?<!\ba )(?<!\ban )"
_SUBJECT = rf"{_FREE}(?P<s>{_ONE})"
_IS = r"(?: ,)?(?: which| that)? (?:is|are)"
_DEFINED = rf"^(?P<s>{_ONE})(?: is| [:.—–-])? (?:an? )?(?:portion of |kind of |type of )?@\d++"
_PART = r"(?:an? )?(?:part|component|portion)s? of"
_LINKED = r"(?:associated with|related to|linked to|caused by|used (?:with|for|in))"
_PATTERNS = [
    (IS_A, STATED, rf"{_SUBJECT}{_IS} (?:an? )?(?:kind|type|form|sort|variety|subtype)s? of (?P<o>{_ONE})"),
    (IS_A, STATED, rf"{_SUBJECT} is (?P<o>an? @\d++)(?! of\b)"),
    (IS_A, LISTED, rf"{_SUBJECT} are (?P<o>@\d++)(?! of\b)"),
    (IS_A, LISTED, r"^(?P<s>@\d++)(?: [:.—–-])? (?P<o>an? @\d++)(?! of\b)"),
    (IS_A, LISTED, rf"{_SUBJECT} , (?P<o>an? @\d++) (?:that|which|with)\b"),
    (IS_A, LISTED, rf"{_FREE}(?P<o>@\d++)(?: ,)? (?:such as|especially|for example) (?P<s>{_MANY})"),
    (IS_A, HINTED, rf"{_FREE}(?P<o>@\d++)(?: ,)? (?:including|like) (?P<s>{_MANY})"),
    (IS_A, LISTED, rf"(?P<s>{_SERIES})(?: ,)? (?:and|or) other (?P<o>@\d++)"),
    (PART_OF, STATED, rf"{_DEFINED}(?: ,)? (?:that|which) (?:is|are) {_PART} (?P<o>{_ONE})"),
    (PART_OF, LISTED, rf"{_DEFINED} .*\band (?:is )?{_PART} (?P<o>{_ONE})"),
    (PART_OF, HINTED, rf"{_DEFINED} (?:of|in|on) (?P<o>{_ONE})"),
    (PART_OF, STATED, rf"{_FREE}(?P<s>{_MANY})(?: ,)?(?: , which)? (?:is|are|forms?) {_PART} (?P<o>{_ONE})"),
    (
        PART_OF,
        LISTED,
        rf"{_FREE}(?P<o>{_ONE}) (?:consists? of|comprises?|(?:is|are) (?:composed|made up) of) (?P<s>{_MANY})",
    ),
    (PART_OF, HINTED, rf"{_FREE}(?P<o>{_ONE}) (?:has|have|contains?) (?P<s>{_MANY})"),
    (PART_OF, HINTED, rf"(?P<s>@\d++) of (?P<o>{_ONE})"),
    (RELATED_TO, _ASSOCIATED, rf"{_SUBJECT}(?:{_IS}| was| were| ha(?:s|ve) been) {_LINKED} (?P<o>{_MANY})"),
    (RELATED_TO, _ASSOCIATED, rf"{_SUBJECT} (?:causes|leads to|results (?:in|from)) (?P<o>{_MANY})"),
    (RELATED_TO, _ASSOCIATED, rf"(?:association|link) between (?P<s>{_ONE}) and (?P<o>{_ONE})"),
    (RELATED_TO, _ASSOCIATED, rf"(?P<s>{_ONE}) (?:{_LINKED}|due to) (?P<o>{_MANY})"),
    (SYNONYM, STATED, rf"(?P<o>@\d++)(?: [,(]| is| are)? (?:called|known as|termed|referred to as) (?P<s>{_MANY})"),
    (SYNONYM, LISTED, rf"(?P<o>@\d++) [,(] or (?P<s>{_ONE}) [,)]"),
    (SYNONYM, HINTED, r"(?P<o>@\d++) \( (?P<s>@\d++) \)"),
]


@dataclass(frozen=True)
class Cue:
    subject: Phrase
    relation: str
    object: Phrase
    weight: float


class CueFinder:
    def __init__(self, association_names: Iterable[str]) -> None:
        """The ontology's own relations, such as "made of", are cues for an association."""
        patterns = list(_PATTERNS)
        for name in map(normalise, association_names):
            words = [word for word in name.split() if word not in ("is", "has")]
            if words:
                verb = " ".join([re.escape(stem(words[0])) + "s?", *map(re.escape, words[1:])])
                patterns.append((RELATED_TO, STATED, rf"{_SUBJECT}(?:{_IS}| has)? {verb} (?P<o>{_MANY})"))
                patterns.append(
                    (RELATED_TO, LISTED, rf"{_DEFINED} (?:that|which|.*\band) (?:is |has )?{verb} (?P<o>{_ONE})")
                )
        self._patterns = [(relation, weight, re.compile(pattern)) for relation, weight, pattern in patterns]

    def find(self, sentence: Sentence) -> Iterator[Cue]:
        yield from _abbreviations(sentence)
        if len(sentence.phrases) < 2:
            return
        outline = _outline(sentence)
        doubt = _DOUBT.search(outline)
        for relation, weight, pattern in self._patterns:
            for match in pattern.finditer(outline):
                if doubt and (doubt.start() < match.end() or doubt[0] == "?"):
                    continue
                subjects, objects = (
                    [sentence.phrases[int(n)] for n in re.findall(r"\d+", match[role])] for role in "so"
                )
                for subject, target in product(subjects, objects):
                    # "Is a frequent infection" remarks on the subject, even where some concept has that name.
                    remark = relation == IS_A and target.text.lower().partition(" ")[0] in QUALIFIERS
                    yield Cue(subject, relation, target, HINTED if remark else weight)


def _outline(sentence: Sentence) -> str:
    pieces, position = [], sentence.start
    for number, phrase in enumerate(sentence.phrases):
        pieces += [*_plain_words(sentence.between(position, phrase.start)), f"@{number}"]
        position = phrase.end
    return " ".join(pieces + _plain_words(sentence.between(position, sentence.end)))


def _plain_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[\w'’]+|[^\w\s@]", text.lower()) if word not in _DROPPED]


def _abbreviations(sentence: Sentence) -> Iterator[Cue]:
    for phrase in sentence.phrases:
        match = BRACKETED.match(sentence.document.text, phrase.end, sentence.end)
        if match and is_acronym(short := match["short"]) and abbreviates(short, phrase.text):
            singular = short.removesuffix("s")
            # Two letters stand for too many things to be sure of.
            weight = STATED if len(singular) > 2 else LISTED
            yield Cue(Phrase(*match.span("short"), short, singular=singular), SYNONYM, phrase, weight)
