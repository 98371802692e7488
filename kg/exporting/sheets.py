"""A report's rows, in the kind of table that the file's name asks for."""

from pathlib import Path

from kg.files import extension
from kg.formats import xml
from kg.formats.parsed import Written
from kg.tables.delimited import is_formula, write_delimited
from kg.tables.table import Row
from kg.tables.workbook import write_workbook


def write_sheet(rows: list[Row], target: Path, *, default: str, for_program: str = "") -> Written:
    """`default` is the separator for other extensions. A program, unlike Excel, wants no byte order mark."""
    if extension(target) == ".xlsx":
        return Written(write_workbook([[xml.ILLEGAL_CHARACTERS.sub("", cell) for cell in row] for row in rows]))
    text = write_delimited(rows, {".csv": ",", ".tsv": "\t"}.get(extension(target), default))
    written = Written(text.encode("utf-8" if for_program else "utf-8-sig"))
    if for_program and (guarded := [cell for row in rows for cell in row if is_formula(cell)]):
        written.warnings.append(
            f"Cells that a spreadsheet would run as formulas ({len(guarded)}), such as “{guarded[0][:60]}”, start with "
            f"an apostrophe. {for_program} will read it as part of the text."
        )
    return written
