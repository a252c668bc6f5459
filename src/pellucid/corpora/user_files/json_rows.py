"""Tables as JSON Lines, or as one JSON list of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.errors import InputError


class _Number(str):
    """A number as it was written, so that a label of 1.10 does not become 1.1."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=lambda _: None)
"""NaN is how pandas writes an empty cell."""
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def read_json_rows(text: str, columns: Columns, name: str) -> list[Row]:
    """An object that lacks a key has an empty cell, as long as some other object has them all."""
    items = list(_items(text, name))
    if odd := [place for place, item in items if not isinstance(item, dict)]:
        raise InputError(f"{odd[0]} is not a JSON object.")
    if items and all(columns.find(list(item)) is None for _, item in items):
        raise columns.not_found(items[0][0], [list(items[0][1])], "keys")
    rows = []
    for place, item in items:
        found, values = columns.present(list(item)), list(item.values())
        cells = {field: _cell(values[index], field, place) for field, index in found.items()}
        rest = (pair for index, pair in enumerate(item.items()) if index not in found.values())
        try:
            others = [(key, value if isinstance(value, str | None) else _written(value)) for key, value in rest]
        except RecursionError:
            raise InputError(f"{place} is nested too deeply.") from None
        rows.append(columns.row(place, cells, ((key, value or "") for key, value in others)))
    return rows


def _written(value: Any) -> str:
    """As JSON again. `json.dumps` would put quotes around the numbers."""
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(inner)}" for key, inner in value.items()) + "}"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def _items(text: str, name: str) -> Iterator[tuple[str, Any]]:
    end, line, counted = 0, 1, 0
    while start := _NOT_SPACE.search(text, end):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno} is not JSON: {error.msg.removesuffix(' at')}.") from None
        except RecursionError:
            raise InputError(f"{name}, line {line} is nested too deeply.") from None
        if isinstance(value, list):
            yield from ((f"{name}, item {number}", item) for number, item in enumerate(value, start=1))
        else:
            yield f"{name}, line {line}", value


def _cell(value: Any, field: str, place: str) -> str:
    if field == "candidates" and isinstance(value, list) and all(isinstance(candidate, str) for candidate in value):
        return "|".join(value)
    if field == "passages" and isinstance(value, list):
        return _written(value)
    if isinstance(value, list | dict):
        raise InputError(f"{place}: {field} should be text, and not a list or an object.")
    return json.dumps(value) if isinstance(value, bool) else str(value or "")
