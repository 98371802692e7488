"""A document as a classifier reads it: its terms and its passages."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kg.documents.document import Document
from kg.lookup.annotation.languages import language_of
from kg.lookup.annotation.passage import words_in
from kg.model.names import primary_language

_PASSAGE = 500  # characters, which an encoder reads whole
_LONGEST_TERM = 40
_LINK = re.compile(r"https?://\S+")
_SENTENCE_END = re.compile(r"""(?<=[.!?])["”’)]?\s+(?![a-z])|(?<=[。！？])|\n\s*\n""")

Span = tuple[int, int]


@dataclass(frozen=True)
class AnalysedText:
    """A document, split into sentences and passages on demand."""

    document: Document
    key: str  # a digest of its very characters, since an index holds offsets

    @classmethod
    def of(cls, document: Document) -> "AnalysedText":
        return cls(document, hashlib.sha256(document.text.encode()).hexdigest()[:32])

    @property
    def text(self) -> str:
        return self.document.text

    @cached_property
    def sentences(self) -> list[Span]:
        edges = [0, *(found.end() for found in _SENTENCE_END.finditer(self.text)), len(self.text)]
        return [part for span in pairwise(edges) for part in self._short(*span)] or [(0, 0)]

    @cached_property
    def passages(self) -> list[Span]:
        """Runs of sentences."""
        passages = self.sentences[:1]
        for start, end in self.sentences[1:]:
            if end - passages[-1][0] <= _PASSAGE:
                passages[-1] = passages[-1][0], end
            else:
                passages.append((start, end))
        return passages

    @cached_property
    def opening(self) -> "AnalysedText":
        return AnalysedText.of(Document("", self.text.lstrip()[:_PASSAGE].rstrip()))

    def sentence_at(self, offset: int) -> Span:
        return self.sentences[max(bisect_right(self.sentences, (offset, len(self.text))) - 1, 0)]

    def _short(self, start: int, end: int) -> Iterator[Span]:
        while start < end:
            cut = end if end - start <= _PASSAGE else self.text.rfind(" ", start + 1, start + _PASSAGE) + 1
            cut = cut or start + _PASSAGE
            if part := self.text[start:cut].rstrip():
                yield start, start + len(part)
            start = cut


def terms_in(text: str, language: str) -> list[str]:
    """Without stop words, links and numbers, in lower case, and without their endings."""
    words = language_of(primary_language(language)).words(words_in(without_links(text)))
    return [w.form for w in words if not w.is_stopword and len(w.form) <= _LONGEST_TERM and not w.form.isdigit()]


def without_links(text: str) -> str:
    return _LINK.sub(" ", text) if "://" in text else text


def duplicate_key(text: str) -> str:
    """The same for copies that differ in case, punctuation or links."""
    return " ".join(words_in(without_links(text).casefold()))
