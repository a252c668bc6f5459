"""A user's file as bytes and as text."""

import json
import logging
import re
import sys
from pathlib import Path

from pellucid.errors import InputError

logger = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
SAVE = "Save it as CSV in UTF-8, or as xlsx."


def name_of(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_bytes(path: Path) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes, name: str) -> str:
    """By its byte order mark, or as UTF-8, or else as Windows-1252. Every line ending becomes a newline.

    Detectors are not used, since they take some short UTF-8 files for Windows-1252.
    """
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        lenient = data.decode(encoding, "replace")
        if encoding != "utf-8" or len(re.findall("[^\0-\x7f]", lenient)) >= 2 * lenient.count("\ufffd"):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"{name}, line {line} is damaged, or in another encoding than the rest. {SAVE}") from None
        text = data.decode("cp1252", "replace")
        if "\0" not in text:
            logger.warning("%s is not UTF-8, so it was read as Windows-1252.", name)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line} has a null byte, so it is no text. {SAVE}")
    return re.sub(r"\r\r?\n|\r", "\n", text).removesuffix("\x1a")


def read_user_text(path: Path) -> str:
    return decode(read_bytes(path), name_of(path))
