"""The list of corpus files: where each comes from, its hash, its licence and who made it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pellucid.corpora.tables import read_table


@dataclass(frozen=True)
class CatalogueEntry:
    path: str
    """Relative to the download folder, and to a mirror. Its first part names the corpus."""
    bytes: int | Literal["unknown"]
    sha256: str
    url: str
    licence: str
    made_by: str

    @property
    def corpus(self) -> str:
        return self.path.partition("/")[0]


def read_catalogue(path: Path) -> list[CatalogueEntry]:
    return read_table(path, CatalogueEntry)
