"""Languages as users, files and models name them."""

import re
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.core import get_global

from kg.errors import InputError
from kg.model.names import is_language_tag, normalise, primary_language

_UNSPACED = ("zh", "ja")
_PLACEHOLDER_REGIONS = ("-xx",)  # Facebook's and mBART's way to name no region


class LanguagePair(NamedTuple):
    """The tags of a source and a target language."""

    source: str
    target: str

    @classmethod
    def of(cls, source: str, target: str) -> "LanguagePair":
        pair = cls(_required(source), _required(target))
        if is_same_language(*pair):
            raise InputError(f"{pair.source} and {pair.target} are the same language. Name two different ones.")
        return pair

    def __str__(self) -> str:
        return f"{name_of(self.source)} to {name_of(self.target)}"


def tag_of(text: str) -> str | None:
    """The tag for "de", "DE_ch", "deu", "German", "Deutsch" or "German (Austria)"."""
    tag = "-".join(text.lower().replace("_", " ").split())
    for region in _PLACEHOLDER_REGIONS:
        tag = tag.removesuffix(region)
    # In words, "de notes" would pass for a tag with a variant.
    if is_language_tag(tag) and (" " not in text.strip() or all(map(_is_known_subtag, tag.split("-")[1:]))):
        primary, dash, rest = tag.partition("-")
        alias = get_global("language_aliases").get(primary, primary).partition("_")[0]
        primary = alias if len(primary) == 3 else primary
        if primary in Locale("en").languages:
            return f"{primary}{dash}{rest}"
    name, _, variety = normalise(text).partition(" ")
    if name in _tags_by_name() and variety in _subtags_by_name():
        return f"{_tags_by_name()[name]}-{_subtags_by_name()[variety]}"
    return _tags_by_name().get(normalise(text))


def name_of(tag: str) -> str:
    """In English."""
    return str(Locale("en").languages.get(primary_language(tag), tag))


@cache
def script_of(tag: str) -> str:
    primary, *rest = tag.split("-")
    if rest and len(rest[0]) == 4 and rest[0].isalpha():
        return rest[0].title()
    likely = get_global("likely_subtags")
    full = likely.get("_".join([primary, *map(str.upper, rest)])) or likely.get(primary, "")
    return "".join(re.findall(r"_([A-Z][a-z]{3})", full))


def is_same_language(one: str, other: str) -> bool:
    """Regions aside. Chinese for Taiwan is written otherwise than for the mainland."""
    return primary_language(one) == primary_language(other) and script_of(one) == script_of(other)


def space_in(tag: str) -> str:
    """What stands between two sentences."""
    return "" if primary_language(tag) in _UNSPACED else " "


def _is_known_subtag(subtag: str) -> bool:
    english = Locale("en")
    return subtag.title() in english.scripts or subtag.upper() in (*english.territories, *english.variants)


def _required(text: str) -> str:
    if tag := tag_of(text[:100]):
        return tag
    raise InputError(f"“{text[:40]}” is no language. Use a tag such as en, de or pt-BR.")


@cache
def _subtags_by_name() -> dict[str, str]:
    regions = {name: code.lower() for code, own in Locale("en").territories.items() for name in (own, code)}
    return {normalise(name): code for name, code in regions.items()} | {"simplified": "hans", "traditional": "hant"}


@cache
def _tags_by_name() -> dict[str, str]:
    english = {tag: name for tag, name in Locale("en").languages.items() if "_" not in tag}
    names = {normalise(name): tag for tag, name in english.items()}
    for tag in "en de fr es it pt nl pl ru zh ja ko".split():
        names |= {normalise(name): other for other, name in Locale(tag).languages.items() if len(other) == 2}
    return names | {normalise(name): tag for tag, name in english.items()}
