"""Reading the files of a .tar.gz archive."""

import gzip
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from pellucid.errors import InputError


def read_members(archive: Path, pattern: str) -> Iterator[tuple[re.Match[str], str]]:
    """The texts of the files whose paths end in the pattern, in one pass and without unpacking."""
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as members:
            for member in members:
                match = re.search(rf"(?<![^/])(?!.*/\._){pattern}$", member.name)  # macOS adds a ._ twin to each
                if match and (file := members.extractfile(member)):
                    yield match, file.read().decode("utf-8-sig")
            stream.read()  # Only gzip notices a cut between two files
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {archive}: {error}.") from error
