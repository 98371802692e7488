"""Tables of text pairs that somebody has marked as meaning the same or not."""

from pathlib import Path

from kg.documents.limits import MAX_UNPACKED_BYTES
from kg.documents.sheet import read_table
from kg.encodings import sheet_of
from kg.errors import FileError, naming
from kg.files import extension, read_bytes, unpack
from kg.model.names import normalise
from kg.progress import SILENT, Progress
from kg.tables.table import Row

MAX_TEXT_CHARACTERS = 5000
_HEADINGS = (
    ("first", "text 1", "text1", "sentence 1", "sentence1", "#1 string"),
    ("second", "text 2", "text2", "sentence 2", "sentence2", "#2 string"),
    ("same", "label", "quality"),
)
_YES, _NO = ("1", "1.0", "1,0", "yes", "y", "true"), ("0", "0.0", "0,0", "no", "n", "false")


def read_examples(path: Path, progress: Progress = SILENT, encoding: str | None = None) -> dict[tuple[str, str], bool]:
    data = unpack(read_bytes(path), path, MAX_UNPACKED_BYTES)
    with naming(path):
        content = sheet_of(data, path.name, extension(path), encoding, progress)
        table = read_table(content, extension(path), _is_header, "it needs the columns first, second and same")
        positions = [position for names in _HEADINGS if (position := table.position(*names)) is not None]
    examples = {}
    for number, row in table.rows.items():
        one, other, same = (row[position] for position in positions)
        if row == table.header:
            continue
        if (answer := same.lower().strip().removesuffix(".")) not in (*_YES, *_NO):
            raise FileError(f"{path}, row {number}", f"“{same}” is neither yes nor no. Write 1 or 0.")
        if not all(0 < len(text) <= MAX_TEXT_CHARACTERS for text in (one, other)):
            raise FileError(f"{path}, row {number}", f"each text needs from 1 to {MAX_TEXT_CHARACTERS:,} characters.")
        examples[one, other] = answer in _YES
    return examples


def _is_header(row: Row) -> int:
    return all(any(normalise(cell) in names for cell in row) for names in _HEADINGS)
