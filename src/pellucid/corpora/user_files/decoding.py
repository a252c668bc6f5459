"""A user's file as bytes and as text."""

import json
import logging
import re
import sys
from pathlib import Path

from pellucid.errors import InputError

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
NAME_IT = "If it has another encoding, name that with --encoding."
SAVE = "Save it as CSV in UTF-8, or as xlsx."


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_bytes(path: Path) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Every line ending becomes a newline."""
    try:
        text = data.decode(encoding).removeprefix("\ufeff") if encoding else _decode_unnamed(data, name)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Name one such as utf-8, cp1251 or shift_jis.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        tried = encoding or "UTF-8 or Windows-1252"
        raise InputError(f"{name}, line {line} is not {tried}. {NAME_IT} {SAVE}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line} has a null byte, so it is no text. {SAVE}")
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        logger.warning(
            "%s, line %d has the replacement character, so the text was damaged before it was saved.", name, line
        )
    return re.sub(r"\r\r?\n|\r", "\n", text).removesuffix("\x1a")


def _decode_unnamed(data: bytes, name: str) -> str:
    """By its byte order mark, or as UTF-8, or else as Windows-1252.

    Detectors are not used, since they take some short UTF-8 files for Windows-1252.
    """
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        lenient = data.decode(encoding, "replace")
        if encoding != "utf-8" or len(re.findall("[^\0-\x7f]", lenient)) >= 2 * lenient.count("\ufffd"):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}, line {line} is damaged, or in another encoding than the rest. {NAME_IT} {SAVE}"
            ) from None
    if b"\0" in data:
        return data.decode("latin-1")  # It is no text, and is refused as such
    text = data.decode("cp1252")
    logger.warning("%s is not UTF-8, so it was read as Windows-1252. %s", name, NAME_IT)
    return text


def read_user_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), name_of(path), encoding)
