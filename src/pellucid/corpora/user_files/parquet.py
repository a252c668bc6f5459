"""Tables in Parquet files."""

import json
from typing import Any

import pyarrow
from pyarrow import parquet

from pellucid.corpora.user_files.grid import Columns, Row, rows_under
from pellucid.errors import InputError


def read_parquet(data: bytes, columns: Columns, name: str) -> list[Row]:
    """Rows count from 1, as a file has no line for its header."""
    try:
        table = parquet.ParquetFile(pyarrow.BufferReader(data)).read()
        values = [column.to_pylist() for column in table.columns]
    except (pyarrow.ArrowException, OSError, OverflowError, ValueError) as error:
        raise InputError(f"{name} cannot be read as a Parquet file: {error}") from None
    if (found := columns.find(table.column_names)) is None:
        raise columns.not_found(name, [table.column_names])
    for field, place in found.items():
        kind = table.schema.types[place]
        if pyarrow.types.is_nested(kind) and field not in ("passages", "candidates"):
            raise InputError(f"{name}: {field} should be text, and not {kind}.")
        if field == "candidates":
            values[place] = ["|".join(map(str, v)) if isinstance(v, list) else v for v in values[place]]
        if any(isinstance(value, bytes) for value in values[place]):
            raise InputError(f"{name}: {field} should be text, and not bytes.")
    body = enumerate(([_cell(value) for value in row] for row in zip(*values, strict=True)), start=1)
    return rows_under((0, table.column_names), body, columns, name, "row")


def _cell(value: Any) -> str:
    """pandas stores whole numbers as floats once one of them is missing, and a missing one as NaN."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else str(value)
