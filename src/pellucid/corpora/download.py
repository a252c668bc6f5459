"""Fetching catalogued files. Each is checked by its hash, and waits in INCOMING until the others have come too."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pellucid.corpora.catalogue import about_first_hash, expected_hash
from pellucid.corpora.repositories import fetch_together
from pellucid.corpora.transfer import TransferError, transfer
from pellucid.display.progress import track
from pellucid.errors import SetupError
from pellucid.files import sha256

MIRROR = "PELLUCID_MIRROR"
INCOMING = Path("data/downloads/incoming")
"""Snakemake deletes a failed job's outputs, and not these. A user can put a file here too."""


class Source(NamedTuple):
    path: str
    sha256: str
    url: str

    @property
    def place(self) -> Path:
        return INCOMING / self.path

    @property
    def partial(self) -> Path:
        return INCOMING / f"{self.path}.part"

    def matches(self, file: Path) -> bool:
        found = sha256(file)
        return found == expected_hash(self.path, self.sha256, found)


def download(sources: Sequence[Source], destinations: Sequence[Path]) -> None:
    """From each one's address or, when PELLUCID_MIRROR is set, from its path under that folder."""
    for source in sources:
        source.place.parent.mkdir(parents=True, exist_ok=True)
        if source.place.exists() and not source.matches(source.place):
            raise SetupError(
                f"{source.place} is not the catalogue's file: its SHA-256 differs. Replace or remove it."
                + about_first_hash(source.path, source.sha256)
            )
    missing = [source for source in sources if not source.place.exists()]
    cloned = [] if os.environ.get(MIRROR) else fetch_together({source.url: source.partial for source in missing})
    for source in track(missing, "downloading"):
        if not (source.url in cloned and _accept(source)):
            _fetch(source)
    for source, destination in zip(sources, destinations, strict=True):
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source.place, destination)


def _fetch(source: Source) -> None:
    mirror = os.environ.get(MIRROR)
    try:
        for _ in range(1 if mirror else 2):  # A file that was resumed may have been spoilt by its first part
            if mirror:
                shutil.copyfile(Path(mirror, source.path), source.partial)
            else:
                transfer(source.url, source.partial)
            if _accept(source):
                return
        cause = "its SHA-256 is not the expected one, so it is damaged or has been changed"
    except (TransferError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    origin = f"{Path(mirror, source.path)} (the mirror's copy of {source.url})" if mirror else source.url
    raise SetupError(
        f"Cannot fetch {origin}: {cause}.\n"
        f"What has arrived is kept, so the same command carries on. Or save the file as {source.place} yourself.\n"
        f"To work offline, set {MIRROR} to a folder that holds {source.path}.\n"
        "`--config preset=sample` runs on the bundled sample, and downloads no corpus."
        + about_first_hash(source.path, source.sha256)
    )


def _accept(source: Source) -> bool:
    """Give a finished file its name if it is the right one, and otherwise delete it."""
    if right := source.matches(source.partial):
        source.partial.replace(source.place)
    source.partial.unlink(missing_ok=True)
    return right
