"""Users' text stays text: it can neither command a terminal nor run in a spreadsheet."""

import json
import re

_COMMANDS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
"""Control characters, line separators, the marks that reverse the direction of a line, and broken characters."""


def printable(text: str) -> str:
    """On one line."""
    return _COMMANDS.sub(lambda found: " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1], text)


def json_line(value: object) -> str:
    """A reader gets every character back."""
    return _COMMANDS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False, default=vars))


def spreadsheet_cell(value: str | float) -> str | float:
    """An apostrophe stops a text from being taken for a formula."""
    if isinstance(value, str):
        return f"'{value}" if re.match(r"(?![+-][\d.]+\Z)\s*[=+\-@＝＋－＠]|[\t\r]", value) else value
    return round(value, 4)
