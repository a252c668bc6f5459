"""The list of corpus files: where each comes from, its hash, its licence and who made it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pellucid.corpora.tables import read_table
from pellucid.errors import InputError
from pellucid.files import atomic, read_text

UNKNOWN = "unknown"
FIRST_HASHES = Path("data/hashes")
"""Of the files whose makers publish none, as they were first downloaded."""


@dataclass(frozen=True)
class CatalogueEntry:
    path: str
    """Relative to the download folder, and to a mirror. Its first part names the corpus."""
    bytes: int | Literal["unknown"]
    sha256: str
    """Or UNKNOWN."""
    url: str
    licence: str
    made_by: str
    rows: str = ""
    """The published sizes of its corpus, such as `train=100 test=20`."""

    @property
    def corpus(self) -> str:
        return self.path.partition("/")[0]

    @property
    def published_rows(self) -> dict[str, int]:
        return {part: int(count) for part, count in re.findall(r"(\w+)=(\d+)", self.rows)}


def expected_hash(path: str, catalogued: str, found: str) -> str:
    """The catalogue's hash of a file. Where it has none, that is the first one to be `found`, which is recorded."""
    if catalogued != UNKNOWN:
        return catalogued
    if not (record := FIRST_HASHES / f"{path}.sha256").exists():
        with atomic(record) as staged:
            staged.write_text(f"{found}\n")
    return read_text(record).strip()


def about_first_hash(path: str, catalogued: str) -> str:
    """What to add to the message that a file's hash is wrong."""
    record = FIRST_HASHES / f"{path}.sha256"
    advice = f"\nThat hash is the first copy's. If that copy was wrong, delete {record}, and any results from it."
    return advice if catalogued == UNKNOWN and record.exists() else ""


def check_rows(found: Mapping[str, int], published: Mapping[str, int], source: Path) -> None:
    for part, count in found.items():
        if published.get(part, count) != count:
            raise InputError(
                f"{source} has {count:,} {part} rows, and its makers publish {published[part]:,}. To use it even so, "
                "empty its `rows` in data/catalogue.tsv."
            )


def read_catalogue(path: Path) -> list[CatalogueEntry]:
    return read_table(path, CatalogueEntry)
