"""Excel workbooks."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from kg.errors import ContentError, OntograftError
from kg.files import MAX_BYTES
from kg.tables.table import ROWS_BEFORE_HEADER, Row, RowEdits, Score, Table, find_header, padded

DAMAGED = "this is no .xlsx workbook, or it is cut off or damaged."
_SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MOST_ROWS = 2**20  # Excel's own limit


def read_workbook(data: bytes, score: Score, missing_message: str) -> Table:
    """Reads the sheet whose header suits best. Formulas count as their saved values."""
    try:
        archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise ContentError("the workbook unpacks to more than the limit of 2 GiB.")
        if archive.testzip():
            raise BadZipFile
        with warnings.catch_warnings(action="ignore"):  # on styles and extensions, which are not read
            return _read(data, archive, score, missing_message)
    except OntograftError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise ContentError(DAMAGED) from error


def _read(data: bytes, archive: ZipFile, score: Score, missing_message: str) -> Table:
    import openpyxl  # slow to load
    from openpyxl.utils import coordinate_to_tuple

    sheets: list[Any] = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets
    starts = {sheet: [list(map(_text, row)) for row in _cells(sheet, ROWS_BEFORE_HEADER)] for sheet in sheets}
    sheet, header_row, header = find_header(starts, score, missing_message)
    path, cells = sheet._worksheet_path, dict(enumerate(_cells(sheet, _MOST_ROWS), 1))
    width, root = max(map(len, cells.values())), etree.fromstring(archive.read(path))
    saved = {n: padded(list(map(_text, row)), width) for n, row in cells.items() if n >= header_row}
    rows = {number: list(row) for number, row in saved.items() if number > header_row and any(row)}
    for _, column, first, last in _merged_down(root):
        for number in rows.keys() & range(first + 1, last + 1) if first in rows else ():
            rows[number][column] = rows[first][column]

    dates = ((n, p) for n in rows for p, cell in enumerate(cells[n]) if isinstance(cell.value, date))
    cell_problems = dict.fromkeys(dates, "has become a date. Format it as text, and type it again")
    for cell in root.iter(_SHEET + "c"):
        if cell.find(_SHEET + "f") is not None and not cell.findtext(_SHEET + "v") and cell.get("t") != "str":
            number, column = coordinate_to_tuple(cell.get("r", "A1"))
            cell_problems[number, column - 1] = "is a formula without a value. Open the workbook and save it again"
    others = [other.title for other in sheets if other is not sheet and max(map(score, starts[other]), default=0) > 0]
    notes = [f"only the sheet {sheet.title!r} is read, and not {', '.join(map(repr, others))}."] * bool(others)
    last_row = max([header_row, *rows])
    above = {number: row for number, row in enumerate(starts[sheet][: header_row - 1], 1) if any(row)}

    def edited(edits: RowEdits, file: bytes, _encoding: str, _following: Mapping[int, int]) -> bytes:
        """New rows stay at the end, since formulas count rows, and git merges no workbook anyway."""
        return _edited(file, path, saved, rows, edits)

    return Table(header_row, padded(header, width), rows, last_row, above, edited, cell_problems, notes)


def write_workbook(rows: Sequence[Row]) -> bytes:
    import openpyxl
    from openpyxl.writer.excel import ExcelWriter

    workbook, empty = openpyxl.Workbook(), BytesIO()
    workbook.properties.created = workbook.properties.modified = datetime(2000, 1, 1)  # so that exports are equal
    ExcelWriter(workbook, ZipFile(empty, "w")).save()
    return _edited(empty.getvalue(), "xl/worksheets/sheet1.xml", {}, {}, dict(enumerate(rows, 1)))


def _cells(sheet: Any, most: int) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    return list(islice(sheet.iter_rows(), most))


def _text(cell: Any) -> str:
    value = int(cell.value) if isinstance(cell.value, float) and cell.value.is_integer() else cell.value
    if type(value) is int and set(cell.number_format) == {"0"}:  # an ID that is shown with leading zeros
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value).strip()


def _merged_down(root: etree._Element) -> Iterator[tuple[etree._Element, int, int, int]]:
    """Each merged range with its position in a row, its first row and its last."""
    from openpyxl.utils import range_boundaries

    for merge in list(root.iter(_SHEET + "mergeCell")):
        left, top, _, bottom = range_boundaries(merge.get("ref", ""))
        if left and top and bottom and top < bottom:
            yield merge, left - 1, top, bottom


def _edited(data: bytes, sheet_path: str, old: dict[int, Row], read: dict[int, Row], edits: RowEdits) -> bytes:
    """Sets cells in the sheet's XML. Saving through openpyxl would lose charts, and the values of formulas."""
    from openpyxl.utils import get_column_letter

    source, output = ZipFile(BytesIO(data)), BytesIO()
    root = etree.fromstring(source.read(sheet_path))
    etree.strip_elements(root, _SHEET + "dimension")
    for merge, _, first, last in _merged_down(root):
        # Its rows may now differ, so each gets the value itself.
        if (
            edits.keys() & (spanned := read.keys() & range(first, last + 1))
            and (ranges := merge.getparent()) is not None
        ):
            edits = {**{number: read[number] for number in spanned}, **edits}
            ranges.remove(merge)
            ranges.attrib.pop("count", "")
    for empty in [ranges for ranges in root.iter(_SHEET + "mergeCells") if not len(ranges)]:
        root.remove(empty)
    grid = root.find(_SHEET + "sheetData")
    assert grid is not None
    rows = _numbered(grid)
    for number, cells in edits.items():
        before = old.get(number, [])
        if number not in rows:
            rows[number] = etree.Element(_SHEET + "row", r=str(number))
        rows[number].attrib.pop("spans", "")
        present = _numbered(rows[number])
        for column, text in enumerate(padded(cells or [], len(before)), 1):
            if text != padded(before, column)[column - 1]:
                style = {"s": s} if column in present and (s := present[column].get("s")) else {}
                place = f"{get_column_letter(column)}{number}"
                cell = present[column] = etree.Element(_SHEET + "c", style, r=place)
                if text:  # an inline string is never run as a formula
                    cell.set("t", "inlineStr")
                    etree.SubElement(etree.SubElement(cell, _SHEET + "is"), _SHEET + "t").text = text
        rows[number][:] = [present[column] for column in sorted(present)]
    grid[:] = [rows[number] for number in sorted(rows)]
    with ZipFile(output, "w") as target:
        for name in source.namelist():
            new = name == sheet_path and etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
            target.writestr(ZipInfo(name), new or source.read(name), ZIP_DEFLATED)
    return output.getvalue()


def _numbered(parent: etree._Element) -> dict[int, etree._Element]:
    """Rows by their number, or cells by their column. One that gives no place follows the one before."""
    from openpyxl.utils import coordinate_to_tuple

    children, number = {}, 0
    for child in parent:
        place = child.get("r", "")
        number = int(place) if place.isdigit() else coordinate_to_tuple(place)[1] if place else number + 1
        children[number] = child
    return children
