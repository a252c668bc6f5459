"""A user's file as bytes and as text."""

import logging
import re
import sys
from pathlib import Path

from bs4 import UnicodeDammit

from pellucid.errors import InputError

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_bytes(path: Path) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, name: str) -> str:
    """By its byte order mark, or as UTF-8, or else as Windows-1252. Every line ending becomes a newline."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line} has a null byte, so it is no text. Save it as CSV in UTF-8, or as xlsx.")
    if data and not str(decoded.original_encoding).startswith("utf"):
        logger.warning("%s is not UTF-8, so it was read as %s.", name, decoded.original_encoding)
    return re.sub(r"\r+\n?", lambda end: "\n" * (1 if end[0][-1] == "\n" else len(end[0])), text).removesuffix("\x1a")


def read_user_text(path: Path) -> str:
    return decode(read_bytes(path), name_of(path))
