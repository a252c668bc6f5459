"""Tab-separated tables with a header."""

from dataclasses import MISSING, fields
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import TypeAdapter, ValidationError

from pellucid.errors import InputError
from pellucid.files import describe, read_lines

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")


def read_columns(path: Path, at_least: int) -> list[tuple[int, list[str]]]:
    """Each line that is not blank, with its number. Quotes are text: a CSV reader would join rows at them."""
    rows = [(number, line.split("\t")) for number, line in enumerate(read_lines(path), 1) if line.strip()]
    for number, cells in rows:
        if len(cells) < at_least:
            raise InputError(f"{path}, line {number}: expected {at_least} columns, found {len(cells)}.")
    return rows


def read_table(path: Path, kind: type[Row]) -> list[Row]:
    """One `kind` a row, from the columns that are named after its fields. One with a default may be left out."""
    lines = read_columns(path, 1)
    header = [name.strip() for name in lines[0][1]] if lines else []
    required = [field.name for field in fields(kind) if field.default is MISSING]
    if missing := [name for name in required if name not in header]:
        raise InputError(f"{path} has no column {missing[0]!r}. Its columns: {', '.join(header) or 'none'}.")
    adapter = TypeAdapter(kind)
    rows = []
    for number, cells in lines[1:]:
        if len(cells) != len(header):
            raise InputError(f"{path}, line {number}: expected {len(header)} columns, found {len(cells)}.")
        row = {name: cell.strip() for name, cell in zip(header, cells, strict=True)}
        if empty := [name for name in required if not row[name]]:
            raise InputError(f"{path}, line {number}: {empty[0]} is empty.")
        try:
            rows.append(adapter.validate_python(row))
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {describe(error)}.") from None
    return rows
