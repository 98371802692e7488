"""A file that may hold documents, and the reader for its format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from kg.documents.articles import read_articles
from kg.documents.bibliography import documents_of, read_bibtex, read_csl, reader_for
from kg.documents.citation import citation_in_name
from kg.documents.document import Document
from kg.documents.duplicates import enriched
from kg.documents.html import read_html
from kg.documents.limits import MAX_UNPACKED_BYTES
from kg.documents.markdown import read_markdown
from kg.documents.medline import is_medline, read_medline
from kg.documents.pdf.reader import read_pdf
from kg.documents.plain import read_plain
from kg.documents.rows import read_json_lines, read_rows
from kg.documents.word import read_word
from kg.encodings import sheet_of, text_of
from kg.errors import ContentError, FileError, naming
from kg.files import extension, read_bytes, unpack
from kg.model.names import normalise
from kg.progress import SILENT, Progress

_TEXTS = (".txt", ".text", "", ".nbib", ".medline")
_REFERENCES = (".ris", ".enw", ".ciw", ".isi", ".bib", ".bibtex", ".biblatex", ".json")
_MARKDOWN = (".md", ".markdown")
_PAGES = (".html", ".htm", ".xhtml")
_ARTICLES = (".xml", ".nxml", ".jats")
_TABLES = (".csv", ".tsv", ".xlsx")
_JSON_LINES = (".jsonl", ".ndjson")
_KINDS = (*_TEXTS, *_MARKDOWN, *_PAGES, *_ARTICLES, *_TABLES, *_JSON_LINES, *_REFERENCES, ".pdf", ".docx")


@dataclass(frozen=True)
class Source:
    """A file of documents, with the options for reading it."""

    path: Path
    name: str  # within the folder that was given
    text_column: str | None
    encoding: str | None = None
    progress: Progress = SILENT

    @property
    def manner(self) -> str:
        """All that decides, beside the bytes, which documents the file gives."""
        kind = extension(self.path)
        column = normalise(self.text_column or "") if kind in (*_TABLES, *_JSON_LINES) else ""
        return f"{kind} {citation_in_name(self.path.name)} {column}" + f"\n{self.encoding}" * bool(self.encoding)

    def content(self) -> bytes:
        if self.path.exists() and extension(self.path) not in _KINDS:
            formats = "text, Markdown, PDF, docx, HTML, PubMed or JATS XML, MEDLINE, CSV, TSV, xlsx, JSON Lines"
            formats += ", RIS, BibTeX, EndNote or CSL JSON"
            raise FileError(self.path, f"documents must be {formats}.")
        return read_bytes(self.path)

    def documents(self, content: bytes) -> list[Document]:
        with naming(self.path):
            found = [each for each in self._read(unpack(content, self.path, MAX_UNPACKED_BYTES)) if each.text]
        if not found:
            raise FileError(self.path, "it holds no text.")
        if len(found) == 1 and not found[0].is_row:
            found[0] = enriched(found[0], replace(found[0], citation=citation_in_name(self.path.name)))
        return found

    def as_written(self, content: bytes) -> list[Document]:
        if extension(self.path) in (*_TEXTS, *_MARKDOWN):
            with naming(self.path):
                text = text_of(unpack(content, self.path, MAX_UNPACKED_BYTES), self.name, self.encoding, self.progress)
            if not is_medline(text) and not reader_for(text):
                return [Document(self.name, text)]
        return self.documents(content)

    def _read(self, data: bytes) -> Iterable[Document]:
        kind = extension(self.path)
        if kind == ".pdf":
            return [read_pdf(data, self.name)]
        if kind == ".docx":
            return [read_word(data, self.name)]
        if kind in _ARTICLES:
            return read_articles(data, self.name)
        if kind in _TABLES:
            content = sheet_of(data, self.name, kind, self.encoding, self.progress)
            return read_rows(content, kind, self.name, self.text_column, self.progress)
        text = text_of(data, self.name, self.encoding, self.progress)
        if kind in _JSON_LINES:
            return read_json_lines(text, self.name, self.text_column)
        if kind in _PAGES:
            return [read_html(text, self.name)]
        if kind in _MARKDOWN:
            return [read_markdown(text, self.name)]
        if is_medline(text):
            return read_medline(text, self.name)
        if read := read_csl if kind == ".json" else read_bibtex if kind.startswith(".bib") else reader_for(text):
            return documents_of(read(text), self.name)
        if kind in _REFERENCES:
            raise ContentError("it holds no RIS, EndNote or Web of Science record.")
        return [read_plain(text, self.name)]
