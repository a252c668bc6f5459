"""Tables in xlsx files. Every cell is read as text."""

import re
import warnings
from datetime import datetime, time
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from pellucid.corpora.user_files.grid import (
    HEADER_WITHIN,
    UNCALCULATED,
    Cells,
    Columns,
    Row,
    is_blank,
    note_skipped,
    plain_name,
    rows_under,
)
from pellucid.errors import InputError


def read_workbook(data: bytes, columns: Columns, name: str, sheet: str | None) -> list[Row]:
    """Read the rows of the named sheet, or else of the only sheet that has the columns."""
    sheets = _sheets(data, name)
    chosen = {title: rows for title, rows in sheets.items() if sheet is None or plain_name(title) == plain_name(sheet)}
    if not chosen:
        raise InputError(f"{name} has no sheet {sheet!r}. Its sheets: {', '.join(sheets)}.")
    headers = {title: found for title, rows in chosen.items() if (found := _header(rows, columns)) is not None}
    if not headers:
        raise columns.not_found(name, [cells for rows in chosen.values() for _, cells in rows[:HEADER_WITHIN]])
    if len(headers) > 1:
        raise InputError(f"{name} has the columns on several sheets: {', '.join(headers)}. Name the sheet to read.")
    ((title, place),) = headers.items()
    rows = chosen[title]
    note_skipped(place, name, "row")
    return rows_under(rows[place], rows[place + 1 :], columns, name, "row")


def _header(rows: list[Cells], columns: Columns) -> int | None:
    by_number = dict(rows[:HEADER_WITHIN])
    for place, (number, cells) in enumerate(rows[:HEADER_WITHIN]):
        if columns.is_header(cells, by_number.get(number - 1, []), rows[place + 1][1] if rows[place + 1 :] else []):
            return place
    return None


def _sheets(data: bytes, name: str) -> dict[str, list[Cells]]:
    sheets: dict[str, list[Cells]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles and extensions that we ignore
            books = (
                load_workbook(BytesIO(data), read_only=True, data_only=data_only).worksheets
                for data_only in (True, False)
            )
            for sheet, typed in zip(*books, strict=True):
                sheet.reset_dimensions()  # Some programs state too few rows
                typed.reset_dimensions()
                both = zip(sheet.iter_rows(), typed.iter_rows(), strict=True)
                rows = enumerate((list(map(_shown, *row)) for row in both), start=1)
                sheets[sheet.title] = [(number, cells) for number, cells in rows if not is_blank(cells)]
    except Exception as error:  # A damaged file can fail in the zip, the XML or openpyxl itself
        raise InputError(f"{name} is not an xlsx file that can be read ({error}). Save it again, or as CSV.") from None
    return sheets


def _shown(cell: Any, typed: Any) -> str:
    match cell.value:
        case None:
            return UNCALCULATED if typed.data_type == "f" and cell.data_type == "n" else ""
        case bool(value):
            return str(value).upper()
        case int(value) | float(value):
            padded = re.fullmatch("0+", cell.number_format) and value == int(value)
            return f"{int(value):0{len(cell.number_format)}d}" if padded else str(value).removesuffix(".0")
        case datetime() as moment if moment.time() == time():
            return moment.date().isoformat()
        case value:
            return re.sub(r"\r\n?", "\n", unescape(str(value)))
