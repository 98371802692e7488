"""One paper in several files: in two formats, or as an abstract and a full text."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from kg.documents.citation import one_of_each
from kg.documents.document import Document
from kg.model.names import normalise

_SHARED = 0.7  # formats differ in captions, formulas and front matter


def paper_keys(document: Document) -> list[str]:
    """Only documents that share one are compared. DOIs ignore case."""
    return [citation.lower() for citation in document.citations]


def words_hash(document: Document) -> int:
    """Two rows are one only when this agrees: a table may hold similar passages of one paper."""
    return int(Document("", " ".join(_words(document))).digest[:15], 16)


def holds(whole: Document, part: Document) -> bool:
    """Whether `part` adds next to nothing to `whole`, which is about the same paper."""
    if whole.is_row and part.is_row:
        return _words(whole) == _words(part)
    phrases = _phrases(part)
    if not phrases:  # a title alone, or a few words
        return f" {' '.join(_words(part))} " in f" {normalise(whole.text)} "
    return len(phrases & _phrases(whole)) >= _SHARED * len(phrases)


def enriched(known: Document, copy: Document) -> Document:
    """With what a copy of the same text knows about it."""
    first, *others = one_of_each([*known.citations, *copy.citations]) or [known.citation]
    title, emphasised = known.title or copy.title, known.emphasised or copy.emphasised
    return replace(known, citation=first, other_citations=tuple(others), title=title, emphasised=emphasised)


def distinct(documents: Iterable[Document]) -> list[Document]:
    """Of those that hold each other the first is kept, and else the fuller."""
    by_digest: dict[str, Document] = {}
    for document in documents:
        known = by_digest.get(document.digest)
        by_digest[document.digest] = enriched(known, document) if known else document
    repeated: set[str] = set()
    # Rows are kept apart by their words, so that many passages of one paper are not compared pair by pair.
    papers: dict[str, dict[int | None, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for document in by_digest.values():
        groups = [papers[key] for key in paper_keys(document)]
        place = words_hash(document) if groups and document.is_row else None
        others = [o for group in groups for p in (list(group) if place is None else (None, place)) for o in group[p]]
        if any(holds(other, document) for other in others):
            repeated.add(document.digest)
        else:
            repeated.update(other.digest for other in others if holds(document, other))
        for group in groups:
            group[place].append(document)
    return [document for digest, document in by_digest.items() if digest not in repeated]


def _words(document: Document) -> list[str]:
    """Without the title, which all passages of a paper share."""
    return normalise(document.text.replace(document.title, "", 1)).split() or normalise(document.text).split()


@lru_cache(maxsize=8)
def _phrases(document: Document) -> frozenset[tuple[str, ...]]:
    words = _words(document) if document.text != document.title else []
    return frozenset(zip(words, words[1:], words[2:], strict=False))
