"""What curators type for a change: concepts by any of their names, texts and language tags."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from kg.errors import InputError, NotFoundError
from kg.formats.syntaxes import UNTAGGED
from kg.model.names import WORD, is_language_tag
from kg.model.vocabulary import NOTHING, THING
from kg.reasoning.state import State

MAX_NAME_CHARACTERS = 500
MAX_TEXT_CHARACTERS = 10_000
_REFERENCE = re.compile(r"[A-Za-z][\w.-]*:\S+")
_SPACED_PREFIX = re.compile(r"\b(pmid|doi|isbn)(?::\s+|\s+(?=\d))", re.IGNORECASE)
_PAPERS = (
    (re.compile(r"^(?:pmid:?|https?://pubmed\.ncbi\.nlm\.nih\.gov/)(\d+)/?$", re.IGNORECASE), "PMID"),
    (re.compile(r"^(?:doi:|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,}/\S+)$", re.IGNORECASE), "DOI"),
)


@dataclass(frozen=True)
class EditFields:
    """The fields of an edit as they were typed. Each operation reads those that it needs."""

    state: State
    subject: str = ""
    relation: str = ""
    object: str = ""
    text: str = ""
    language: str | None = None
    scope: str | None = None
    old: str = ""
    keep_old: bool = False
    root: bool = False  # a new concept is meant to have no parent
    references: Sequence[str] | None = None  # None keeps those that it has
    type: str | None = None  # of a synonym
    consider: Sequence[str] = ()
    reason: str = ""
    tracker: str = ""

    def concept(self, name: str, what: str = "a concept") -> str:
        return self.state.concepts.resolve(required(name, what))

    def target(self, name: str, what: str = "a concept") -> str:
        """A concept, or another ontology's term that the imports lack."""
        if (iri := self.state.entities.of_class(required(name, what))) in (THING, NOTHING):
            raise NotFoundError(f"No concept is called “{name}”.")
        return iri

    @property
    def cited(self) -> tuple[str, ...]:
        return checked_references(self.references or ())

    @property
    def new_language(self) -> str:
        return checked_language((self.language or "").strip(), self.state)


def required(typed: str, what: str) -> str:
    if not typed.strip():
        raise InputError(f"Choose {what}.")
    return typed.strip()


def checked_language(tag: str | None, state: State) -> str:
    """The tag for new names: the one given, else the ontology's."""
    own = state.profile.language
    tag = tag.lower() if tag else own
    if not is_language_tag(tag):
        raise InputError(f"“{tag}” is no language tag. Use one like en, de or pt-BR.")
    if tag != own and state.outline.syntax in UNTAGGED:
        raise InputError(
            f"An OBO file or a term table cannot mark a name as “{tag}”. Its names count as “{own}”. "
            "For other languages, export it as Turtle or OWL, and import that."
        )
    return tag


def checked_name(typed: str, what: str) -> str:
    """`what` starts the message, as in "A synonym"."""
    name = " ".join(typed.split())
    if not WORD.search(name) or _has_controls(name):
        raise InputError(f"{what} needs a letter or digit, and no control characters.")
    if len(name) > MAX_NAME_CHARACTERS:
        raise InputError(f"{what} may have at most {MAX_NAME_CHARACTERS} characters.")
    return name


def checked_text(typed: str, what: str) -> str:
    """It may have several lines."""
    lines = [" ".join(line.split()) for line in typed.strip().splitlines()]
    if not lines or any(map(_has_controls, lines)):
        raise InputError(f"{what} needs some text, and no control characters.")
    if len(text := "\n".join(lines)) > MAX_TEXT_CHARACTERS:
        raise InputError(f"{what} may have at most {MAX_TEXT_CHARACTERS:,} characters.")
    return text


def checked_references(typed: Iterable[str]) -> tuple[str, ...]:
    """Each a CURIE or a URL. A paper's is written one way, however it was pasted."""
    found = []
    for entry in typed:
        for reference in filter(None, re.split(r"[,;]?\s+|,(?=[A-Za-z]+:)", _SPACED_PREFIX.sub(r"\1:", entry.strip()))):
            for pattern, prefix in _PAPERS:
                reference = pattern.sub(rf"{prefix}:\1", reference)
            if not _REFERENCE.fullmatch(reference) or _has_controls(reference) or len(reference) > MAX_NAME_CHARACTERS:
                raise InputError(
                    f"“{entry.strip()[:80]}” is no reference. Give a CURIE such as PMID:123, a DOI or a URL."
                )
            found.append(reference)
    return tuple(dict.fromkeys(found))


def checked_link(typed: str) -> str:
    if (link := typed.strip()) and not re.fullmatch(r'https?://[^\s<>"{}|\\^`]{1,2000}', checked_text(link, "A link")):
        raise InputError("A tracker link is an http or https URL.")
    return link


def _has_controls(text: str) -> bool:
    return any(unicodedata.category(character) in ("Cc", "Cs", "Cn") for character in text)
