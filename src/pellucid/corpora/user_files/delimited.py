"""Tables with commas, semicolons or tabs. The delimiter is whichever makes a header of the wanted names."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pellucid.corpora.user_files.grid import (
    HEADER_WITHIN,
    Cells,
    Columns,
    Row,
    filled,
    is_blank,
    note_skipped,
    rows_under,
)
from pellucid.errors import InputError

DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
NO_DELIMITER = "\0"
"""The delimiter of a table that has one column, where commas are part of the text."""

csv.field_size_limit(2**31 - 1)  # A long text gets the verb's own message


@dataclass(frozen=True)
class Header:
    line: int
    """Counted from 1."""
    last_line: int
    delimiter: str
    names: list[str]


def candidates(lines: Sequence[str]) -> list[Header]:
    """Every way to read one of the first lines as a header. Each is split apart, so a title's quotes do no harm."""
    first = islice(((number, line) for number, line in enumerate(lines, start=1) if line.strip()), HEADER_WITHIN)
    return [
        _record(lines, number, delimiter)
        for number, line in first
        for delimiter in [symbol for symbol in DELIMITERS if symbol in line] or [NO_DELIMITER]
    ]


def find_header(lines: Sequence[str], columns: Columns) -> Header | None:
    for header in candidates(lines):
        above = _record(lines, header.line - 1, header.delimiter).names
        following = next((n + 1 for n in range(header.last_line, len(lines)) if lines[n].strip()), 0)
        below = max((_record(lines, following, delimiter).names for delimiter in DELIMITERS), key=filled)
        if columns.is_header(header.names, above, below):
            return header
    return None


def looks_like_a_table(lines: Sequence[str]) -> bool:
    """Whether every row has as many cells, and the first has no space after its delimiters, as prose has."""
    first = next((line for line in lines if line.strip()), "")
    for delimiter in DELIMITERS:
        rows = islice((row for row in csv.reader(lines, delimiter=delimiter) if not is_blank(row)), HEADER_WITHIN)
        widths = list(map(len, rows))
        if widths[1:] and 1 < min(widths) == max(widths) and f"{delimiter} " not in first:
            return True
    return False


def _record(lines: Sequence[str], number: int, delimiter: str) -> Header:
    """The row that begins on that line, which may go on for a few more. Line 0 is empty."""
    row_lines = lines[number - 1 : number + 9] if number else [""]
    reader = csv.reader(row_lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        names = next(reader)
    except csv.Error:
        return Header(
            number, number, delimiter, next(csv.reader(row_lines[:1], delimiter=delimiter, skipinitialspace=True))
        )
    return Header(number, number + reader.line_num - 1, delimiter, names)


def read_delimited(lines: Sequence[str], header: Header, columns: Columns, name: str) -> list[Row]:
    """Many programs write tabs with no quoting, so there a quote may be text."""
    if header.delimiter != "\t":
        body = _split(lines, header, name, quoted=True)
    else:
        body = _split_either_way(lines, header, name)
    rows = rows_under((header.line, header.names), body, columns, name, "line")
    note_skipped(sum(bool(line.strip('",;| \t\n')) for line in lines[: header.line - 1]), name, "line")
    return rows


def _split_either_way(lines: Sequence[str], header: Header, name: str) -> list[Cells]:
    try:
        literal = _split(lines, header, name, quoted=False)
    except InputError:
        return _split(lines, header, name, quoted=True)
    try:
        quoted = _split(lines, header, name, quoted=True)
    except InputError:
        return literal
    if len(quoted) != len(literal):
        number = next(number for number, cells in quoted if any("\n" in cell for cell in cells))
        raise InputError(
            f"{name}, line {number}: its quote either joins it to the next lines or is part of the text. "
            "Save the table as CSV or xlsx."
        )
    return quoted


def _split(lines: Sequence[str], header: Header, name: str, *, quoted: bool) -> list[Cells]:
    """The rows that are not blank, each with the number of its first line."""
    try:
        rows = _records(lines, header, name, quoted)
    except InputError:  # The cause may only be spaces after a line's last quote
        rows = _records([re.sub(r'" +$', '"', line) for line in lines], header, name, quoted)
    named = max(place for place, column in enumerate(header.names, start=1) if column.strip())
    # Where the last column can be empty, an extra empty cell may be that column, pushed along by a stray delimiter.
    uneven = len({len(cells) for _, cells in rows}) > 1 and any(is_blank(cells[named - 1 :]) for _, cells in rows)
    for number, cells in rows:
        if len(cells) < named or not is_blank(cells[named:]) or (uneven and len(cells) > len(header.names)):
            advice = f" Put quotes around a text that holds a {DELIMITERS.get(header.delimiter)}."
            raise InputError(
                f"{name}, line {number} has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has "
                f"{named}.{advice * (len(cells) > named)}"
            )
    return rows


def _records(lines: Sequence[str], header: Header, name: str, quoted: bool) -> list[Cells]:
    quote, rest = '"' if quoted else None, lines[header.last_line :]
    reader = csv.reader(rest, delimiter=header.delimiter, quotechar=quote, strict=True, skipinitialspace=True)
    rows: list[Cells] = []
    number = header.last_line + 1
    try:
        for cells in reader:
            if not is_blank(cells):
                rows.append((number, cells))
            number = header.last_line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {number}: a quote is not closed, or has text straight after it. Put quotes around the "
            "whole cell, and double those inside it."
        ) from None
    return rows
