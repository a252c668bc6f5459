"""The one reader of users' tables: CSV, TSV, JSON Lines, xlsx, Parquet and plain lines."""

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path

from pellucid.corpora.user_files.decoding import decode, name_of, read_bytes
from pellucid.corpora.user_files.delimited import (
    NO_DELIMITER,
    candidates,
    find_header,
    looks_like_a_table,
    read_delimited,
)
from pellucid.corpora.user_files.grid import Columns, Row, plain_name
from pellucid.corpora.user_files.json_rows import read_json_rows
from pellucid.errors import InputError

logger = logging.getLogger(__name__)

ZIP, PARQUET = b"PK\x03\x04", b"PAR1\x15"
TABLES, JSON = (".csv", ".tsv", ".tab"), (".jsonl", ".ndjson", ".json")


def read_rows(
    path: Path, columns: Columns, sheet: str | None = None, encoding: str | None = None, skip_bad_rows: bool = False
) -> list[Row]:
    """Every row, checked, in the file's order. `-` is standard input."""
    data, name = read_bytes(path), name_of(path)
    if data.startswith(ZIP):
        from pellucid.corpora.user_files.workbooks import read_workbook  # Slow to import

        rows = read_workbook(data, columns, name, sheet)
    elif sheet is not None:
        raise InputError(f"{name} is not an xlsx file, so it has no sheet {sheet!r}.")
    elif data.startswith(PARQUET) or path.suffix.lower() == ".parquet":
        from pellucid.corpora.user_files.parquet import read_parquet

        rows = read_parquet(data, columns, name)
    else:
        rows = _read_text(decode(data, name, encoding), path.suffix.lower(), columns, name)
    if not rows:
        raise InputError(f"{name} has no rows.")
    return good_rows(rows, columns.check, skip_bad_rows)


def good_rows(rows: Sequence[Row], check: Callable[[Row], object], skip_bad_rows: bool) -> list[Row]:
    """Check all rows first, so that a bad last row is refused before any work is done on the others."""
    good = []
    for row in rows:
        try:
            with row.named_in_errors():
                check(row)
        except InputError as error:
            if not skip_bad_rows:
                raise
            logger.warning("Skipped %s", error)
        else:
            good.append(row)
    if rows and not good:
        raise InputError("Every row was skipped.")
    return good


def same_labels(labels: Sequence[str]) -> list[str]:
    """Labels that differ only in case or spaces become their commonest spelling."""
    tidy = [" ".join(unicodedata.normalize("NFC", label).split()) for label in labels]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for label in tidy:
        spellings[plain_name(label)][label] += 1
    chosen = {key: max(sorted(counts, reverse=True), key=counts.__getitem__) for key, counts in spellings.items()}
    for key, counts in spellings.items():
        if len(counts) > 1:
            logger.warning("The labels %s were read as one: %r.", ", ".join(map(repr, counts)), chosen[key])
    if single := [repr(chosen[key]) for key, counts in spellings.items() if counts.total() == 1 and len(labels) > 50]:
        logger.warning("These labels have one row each, and may be misspelt: %s.", ", ".join(single[:10]))
    return [chosen[plain_name(label)] for label in tidy]


def _read_text(text: str, suffix: str, columns: Columns, name: str) -> list[Row]:
    if fenced := re.fullmatch(r"```\w*(\n.*\n)```\s*", text, re.DOTALL):  # Pasted from Markdown
        text = fenced[1]
    if suffix in JSON or (suffix not in TABLES and re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', text)):
        return read_json_rows(text, columns, name)
    lines = StringIO(text).readlines()  # `splitlines` also cuts at characters that are text
    possible, header = candidates(lines), find_header(lines, columns)
    if header is not None and (suffix in TABLES or len(columns.required) > 1 or columns.names):
        return read_delimited(lines, header, columns, name)
    if suffix in TABLES or len(columns.required) > 1 or columns.names or (not header and looks_like_a_table(lines)):
        raise columns.not_found(
            name, [candidate.names for candidate in possible if candidate.line <= possible[0].line + 5]
        )

    # These may be plain lines, one of which only looks like a header.
    if header is not None:
        rows = read_delimited(lines, header, columns, name) if header.line == possible[0].line else []
        if not rows and header.delimiter != NO_DELIMITER and looks_like_a_table(lines[header.line - 1 :]):
            with suppress(InputError):
                rows = read_delimited(lines, header, columns, name)
        if rows:
            logger.info("Read %s as a table, with its header on line %d.", name, header.line)
            return rows
    numbered = enumerate(lines, start=1)
    return [columns.row(f"{name}, line {n}", {columns.required[0]: line}) for n, line in numbered if line.strip()]
