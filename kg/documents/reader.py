"""Files and folders to documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import charset_normalizer
import pypdfium2

from kg.documents.document import Document
from kg.documents.tables import read_column
from kg.errors import FileError, InputError
from kg.files import extension, read_bytes, unpack
from kg.progress import SILENT, Progress

MAX_CHARACTERS = 5_000_000
_TEXTS = (".txt", ".md", ".markdown", "")
_TABLES = (".csv", ".tsv")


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
    text = _pdf_text(data, path) if kind == ".pdf" else _plain_text(data, path)
    if kind in _TABLES:
        documents = [Document(f"{name}, row {row}", cell) for row, cell in read_column(text, path, text_column)]
    else:
        documents = [Document(name, text)] if text.strip() else []
    if not documents:
        raise FileError(path, "it holds no text." + (" A scan needs OCR first." if kind == ".pdf" else ""))
    if any(len(document.text) > MAX_CHARACTERS for document in documents):
        raise FileError(path, f"a document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it.")
    return documents


def _plain_text(data: bytes, path: Path) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise FileError(path, "this is not text. Save it as UTF-8.")
    return str(match)


def _pdf_text(data: bytes, path: Path) -> str:
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            pages = [page.get_textpage().get_text_bounded() for page in pdf]
    except pypdfium2.PdfiumError as error:
        raise FileError(path, "the PDF is damaged, cut off or locked.") from error
    # PDFium marks a word that was hyphenated across lines with one of these.
    return "\n".join(pages).replace("\r\n", "\n").replace("\x02", "").replace("\ufffe", "")
