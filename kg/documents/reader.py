"""Files and folders to documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pypdfium2

from kg.documents.citation import citation_in, citation_of
from kg.documents.document import Document
from kg.errors import FileError, InputError, naming
from kg.files import decode_text, extension, read_bytes, unpack
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.tables.delimited import read_delimited

MAX_CHARACTERS = 5_000_000
_TEXTS = (".txt", ".md", ".markdown", "")
_TABLES = (".csv", ".tsv")
_USUAL_COLUMNS = ["text", "abstract"]


def read_documents(
    paths: Iterable[Path], text_column: str | None = None, progress: Progress = SILENT
) -> list[Document]:
    """Distinct documents. A bad file is an error when it is named, and is skipped when it lies in a folder."""
    documents: dict[str, Document] = {}
    for path in paths:
        found = _read_folder(path, text_column, progress) if path.is_dir() else _read_file(path, path.name, text_column)
        for document in found:
            documents.setdefault(document.digest, document)
    if not documents:
        raise InputError("No documents were given.")
    return list(documents.values())


def _read_folder(folder: Path, text_column: str | None, progress: Progress) -> list[Document]:
    documents = []
    for path in _files_in(folder):
        try:
            documents += _read_file(path, path.relative_to(folder).as_posix(), text_column)
        except FileError as error:
            progress.warn(f"Skipped {error}")
    if not documents:
        raise FileError(folder, "the folder holds no readable document.")
    return documents


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            yield path


def _read_file(path: Path, name: str, text_column: str | None) -> list[Document]:
    kind = extension(path)
    if path.exists() and kind not in (*_TEXTS, *_TABLES, ".pdf"):
        raise FileError(path, "documents must be text, Markdown, PDF, CSV or TSV.")
    data = unpack(read_bytes(path), path)
    with naming(path):
        if kind in _TABLES:
            documents = list(_rows(data, kind, name, text_column))
        else:
            text = _pdf_text(data, path) if kind == ".pdf" else decode_text(data)[0]
            documents = [Document(name, text, citation_in(path.name, text))] if text.strip() else []
    if not documents:
        raise FileError(path, "it holds no text." + (" A scan needs OCR first." if kind == ".pdf" else ""))
    if any(len(document.text) > MAX_CHARACTERS for document in documents):
        raise FileError(path, f"a document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it.")
    return documents


def _rows(data: bytes, kind: str, name: str, column: str | None) -> Iterator[Document]:
    wanted = [normalise(column)] if column else _USUAL_COLUMNS
    lack = f"there is no column {column!r}" if column else "say which column holds the text with --text-column"
    table = read_delimited(data, kind, lambda cells: any(normalise(cell) in wanted for cell in cells), lack)
    position = next(found for heading in wanted if (found := table.position(heading)) is not None)
    identifying = [(p, h) for h in ("pmid", "pubmed id", "doi") if (p := table.position(h)) is not None]
    for number, cells in table.rows.items():
        if cells[position] not in ("", table.header[position]):
            citations = (citation_of(heading, cells[place]) for place, heading in identifying)
            yield Document(f"{name}, row {number}", cells[position], next(filter(None, citations), ""))


def _pdf_text(data: bytes, path: Path) -> str:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = [page.get_textpage().get_text_bounded() for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise FileError(path, "the PDF is damaged, cut off or locked.") from error
    # PDFium marks a word that was hyphenated across lines with one of these.
    return "\n".join(pages).replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "")
