"""Tables as JSON Lines, or as one JSON list of objects."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.errors import InputError

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
"""Numbers stay text, so that a label of 1.10 does not become 1.1. NaN is how pandas writes an empty cell."""
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


def read_json_rows(text: str, columns: Columns, name: str) -> list[Row]:
    rows = []
    for place, item in _items(text, name):
        if not isinstance(item, dict):
            raise InputError(f"{place} is not a JSON object.")
        if (found := columns.find(list(item))) is None:
            raise columns.not_found(place, [list(item)], "keys")
        values = list(item.values())
        cells = {field: _cell(values[index], field, place) for field, index in found.items()}
        rest = (pair for index, pair in enumerate(item.items()) if index not in found.values())
        rows.append(columns.row(place, cells, {key: value for key, value in rest if isinstance(value, str)}))
    return rows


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
    if isinstance(value, list | dict):
        raise InputError(f"{place}: {field} should be text, and not a list or an object.")
    return json.dumps(value) if isinstance(value, bool) else value or ""
