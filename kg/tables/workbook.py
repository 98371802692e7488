"""Excel workbooks."""

import warnings
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from kg.errors import ContentError, OntograftError
from kg.files import MAX_BYTES
from kg.tables.table import ROWS_BEFORE_HEADER, Row, RowEdits, Score, Table, find_header, padded

ZIP_MAGIC = b"PK\x03\x04"
_SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_MOST_ROWS = 2**20  # Excel's own limit


def read_workbook(data: bytes, score: Score, lack: str) -> Table:
    """Reads the sheet whose header suits best. Formulas count as their saved values."""
    import openpyxl  # slow to load

    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_BYTES:
            raise ContentError("the workbook unpacks to more than the limit of 2 GiB.")
        with warnings.catch_warnings(action="ignore"):  # on styles and extensions, which are not read
            sheets: list[Any] = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets
            sheet, header_row, header = find_header({s: _rows(s, ROWS_BEFORE_HEADER) for s in sheets}, score, lack)
            numbered = list(enumerate(_rows(sheet, _MOST_ROWS), 1))
    except OntograftError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise ContentError("this is no .xlsx workbook, or it is cut off or damaged.") from error
    width = max(len(row) for _, row in numbered)
    old = {number: padded(row, width) for number, row in numbered if number >= header_row and any(row)}
    rows = {number: row for number, row in old.items() if number > header_row}
    return Table(
        header_row,
        padded(header, width),
        rows,
        max(old),
        lambda edits: _edited(data, sheet._worksheet_path, old, edits),
    )


def write_workbook(rows: Sequence[Row]) -> bytes:
    import openpyxl
    from openpyxl.writer.excel import ExcelWriter

    workbook, empty = openpyxl.Workbook(), BytesIO()
    workbook.properties.created = workbook.properties.modified = datetime(2000, 1, 1)  # so that exports are equal
    ExcelWriter(workbook, ZipFile(empty, "w")).save()
    return _edited(empty.getvalue(), "xl/worksheets/sheet1.xml", {}, dict(enumerate(rows, 1)))


def _rows(sheet: Any, most: int) -> list[Row]:
    sheet.reset_dimensions()  # some programs state them wrongly
    return [[_text(value) for value in row] for row in islice(sheet.iter_rows(values_only=True), most)]


def _text(value: object) -> str:
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _edited(data: bytes, sheet_path: str, old: dict[int, Row], edits: RowEdits) -> bytes:
    """Sets cells in the sheet's XML. Saving through openpyxl would lose charts, and the values of formulas."""
    from openpyxl.utils import get_column_letter

    source, output = ZipFile(BytesIO(data)), BytesIO()
    root = etree.fromstring(source.read(sheet_path), etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, _SHEET + "dimension")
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
