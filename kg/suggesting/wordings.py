"""How an ontology words the definitions of a pattern: "Any {0} that is part of a {1}."."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_ARTICLE = "{a}"
_SLOT = re.compile(r"\{(\d)\}")
_SENTENCE_END = re.compile(r"(?<=[a-z)]\.)\s+(?=[A-Z])")
_LONGEST = 600  # characters
_SOUNDS_LIKE_A_VOWEL = re.compile(r"(?!eu|uni|ur[eio]|ut[er]|us[eu]|one\b)[aeiou]|hour", re.IGNORECASE)
_SPELT_WITH_A_VOWEL = re.compile(r"[AEFHILMNORSX](?![a-z])")


def wording_of(definition: str, names: Sequence[Iterable[str]]) -> str | None:
    """Its first sentence with a slot for each of these classes. None if it lacks one of them."""
    text = _SENTENCE_END.split(" ".join(definition.split()))[0]
    if len(text) > _LONGEST or "{" in text:
        return None
    longest_first = sorted(
        ((name, n) for n, own in enumerate(names) for name in own), key=lambda one: (-len(one[0]), one)
    )
    for name, number in longest_first:
        if name.split()[0] in text.lower():
            spelling = r"[\W_]+".join(map(re.escape, name.split()))
            text = re.sub(rf"(?<![\w{{]){spelling}(?![\w}}])", f"{{{number}}}", text, flags=re.IGNORECASE)
    text = re.sub(r"\b(?:an?|a\(n\)) (?=\{)", _ARTICLE + " ", text, flags=re.IGNORECASE)
    return text if len(set(_SLOT.findall(text))) == len(names) else None


def usual(wordings: Counter[str]) -> str | None:
    """One that a single concept has says something of that concept alone."""
    best = max(sorted(wordings), key=wordings.__getitem__, default=None)
    return best if best and wordings[best] > 1 else None


def names_by(wording: str, definition: str) -> dict[int, str]:
    """What a definition in this wording has in its slots."""
    parts = _SLOT.split(wording)
    fixed = [re.escape(part).replace(re.escape(_ARTICLE), r"(?:an?|a\(n\)|the|some)") for part in parts[::2]]
    match = re.fullmatch(r"([^,.;]{1,80}?)".join(fixed), definition.strip(), re.IGNORECASE)
    return dict(zip(map(int, parts[1::2]), match.groups(), strict=True)) if match else {}


def worded(wording: str, names: Sequence[str]) -> str:
    def article(match: re.Match[str]) -> str:
        return "an " if _SPELT_WITH_A_VOWEL.match(match[1]) or _SOUNDS_LIKE_A_VOWEL.match(match[1]) else "a "

    text = _SLOT.sub(lambda match: names[int(match[1])], wording)
    text = re.sub(re.escape(_ARTICLE) + r" (?=(.{0,5}))", article, text)
    return text[0].upper() + text[1:] if wording[0] == "{" else text
