"""A verb's inputs, from the command line or a file, all checked before a model loads."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import read_rows
from pellucid.errors import InputError
from pellucid.text.subwords import require_text


def gather(
    typed: Sequence[Mapping[str, str | None]],
    file: Path | None,
    columns: Columns,
    sheet: str | None,
    encoding: str | None,
    skip_bad_rows: bool,
) -> list[Row]:
    """`typed` has the fields of each input on the command line. A row has no place if it is the only one."""
    given = [fields for row in typed if (fields := {field: text for field, text in row.items() if text is not None})]
    if file is not None:
        if given:
            raise InputError(f"Give the {' and '.join(given[0])} on the command line or with --input, and not both.")
        return read_rows(file, columns, sheet, encoding, skip_bad_rows)
    if not given or columns.lacking(given[0]):
        wanted = "two texts" if "a" in columns.required else f"the {' and the '.join(columns.required)}"
        raise InputError(f"Give {wanted}, or a file with --input.")
    rows = [Row(f"Text {number}" if given[1:] else "", cells) for number, cells in enumerate(given, start=1)]
    for row in rows:
        with row.named_in_errors():
            for field, text in row.cells.items():
                require_text(text, {"a": "first text", "b": "second text"}.get(field, field))
    return rows


def source_of(row: Row, question: str | None = None) -> dict[str, Any]:
    """The arguments that give a generator this row's source and question. Passages are a JSON list, in any format."""
    arguments: dict[str, Any] = {"source": row.cells.get("source"), "question": row.cells.get("question", question)}
    if "passages" in row.cells and "source" not in row.cells:
        try:
            arguments["passages"] = json.loads(row["passages"])
        except (json.JSONDecodeError, RecursionError):
            raise InputError('The passages should be a JSON list, such as ["One text.", "Another."].') from None
    return arguments


def joined_source(row: Row) -> str:
    from pellucid.focus.sources import join_passages

    given = source_of(row)
    return join_passages(given["source"], given.get("passages"))[0]


def candidates_of(row: Row) -> list[str] | None:
    from pellucid.aoa.asking import split_candidates

    return split_candidates(row["candidates"]) if "candidates" in row.cells else None
