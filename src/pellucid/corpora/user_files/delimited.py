"""Tables with commas, semicolons or tabs. The delimiter is whichever makes a header of the wanted names."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from pellucid.corpora.user_files.grid import HEADER_WITHIN, Cells, Columns, Row, is_blank, note_skipped, rows_under
from pellucid.errors import InputError

DELIMITERS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
NO_DELIMITER = "\0"
"""For a table of one column, whose commas are text."""

csv.field_size_limit(2**31 - 1)  # A long text gets the verb's own message


@dataclass(frozen=True)
class Header:
    line: int
    """Counted from 1."""
    delimiter: str
    names: list[str]


def candidates(lines: Sequence[str]) -> list[Header]:
    """Every way to read one of the first lines as a header. Each is split alone, so a title's quotes do no harm."""
    first = islice(((number, line) for number, line in enumerate(lines, start=1) if line.strip()), HEADER_WITHIN)
    return [
        Header(number, delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
        for number, line in first
        for delimiter in [own for own in DELIMITERS if own in line] or [NO_DELIMITER]
    ]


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
    rest = (line.rstrip(" \n") + "\n" if line.rstrip(" \n").endswith('"') else line for line in lines[header.line :])
    reader = csv.reader(
        rest, delimiter=header.delimiter, quotechar='"' if quoted else None, strict=True, skipinitialspace=True
    )
    named = max(place for place, own in enumerate(header.names, start=1) if own.strip())
    rows: list[Cells] = []
    number = header.line + 1
    try:
        for cells in reader:
            if not is_blank(cells):
                if len(cells) < named or not is_blank(cells[named:]):
                    advice = f" Put quotes around a text that holds a {DELIMITERS.get(header.delimiter)}."
                    raise InputError(
                        f"{name}, line {number} has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has "
                        f"{named}.{advice * (len(cells) > named)}"
                    )
                rows.append((number, cells))
            number = header.line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {number}: a quote is not closed, or has text straight after it. Put quotes around the "
            "whole cell, and double those inside it."
        ) from None
    return rows
