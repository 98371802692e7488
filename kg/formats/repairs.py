"""Repairing the IRIs and language tags that people's files get wrong, and saying so."""

import re
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from kg.errors import ContentError

_ILLEGAL = re.compile(r'[\x00-\x20\x7f-\x9f<>"{}|\\^`\[\]]|%(?![0-9A-Fa-f]{2})')
_MOST_NAMED = 10


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def escape_iri(iri: str) -> str:
    """Raises ValueError if that makes no IRI either."""
    if is_iri(iri):
        return iri
    start, mark, fragment = _ILLEGAL.sub(lambda match: quote(match[0]), iri.strip()).partition("#")
    return NamedNode(start + mark + fragment.replace("#", "%23")).value


def at_most(warnings: list[str], rest: str, most: int = _MOST_NAMED) -> list[str]:
    return warnings if len(warnings) <= most else [*warnings[:most], f"{len(warnings) - most:,} more {rest}"]


class Repairs:
    """Corrects one file's invalid IRIs and language tags, and remembers each for a warning."""

    def __init__(self) -> None:
        self._iris: dict[str, str] = {}
        self._tags = {"": ""}

    def iri(self, iri: str) -> str:
        if iri not in self._iris:
            try:
                self._iris[iri] = escape_iri(iri)
            except ValueError as error:
                raise ContentError(f"“{iri[:200]}” is no IRI: {error}.") from error
        return self._iris[iri]

    def language(self, tag: str) -> str:
        """`en_US` means en-us. A tag that means nothing becomes "und", the tag for an undetermined language."""
        if tag not in self._tags:
            try:
                self._tags[tag] = Literal("", language=tag.strip().replace("_", "-")).language or ""
            except ValueError:
                self._tags[tag] = "und"
        return self._tags[tag]

    @property
    def spellings(self) -> dict[str, str]:
        return {repaired: iri for iri, repaired in self._iris.items() if repaired != iri}

    @property
    def warnings(self) -> list[str]:
        iris = [f"<{iri}> is no valid IRI, and is read as <{repaired}>." for repaired, iri in self.spellings.items()]
        tags = [
            f"“{tag}” is no valid language tag, and is read as “{repaired}”."
            for tag, repaired in self._tags.items()
            if repaired != tag.lower()
        ]
        return at_most(iris + tags, "IRIs and language tags are mended.")
