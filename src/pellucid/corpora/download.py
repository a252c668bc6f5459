"""Fetching a catalogued file: checked by hash, retried, and in place only once it is whole."""

import os
import shutil
from pathlib import Path

import pooch

from pellucid.errors import SetupError

MIRROR = "PELLUCID_MIRROR"
RETRIES = 2
CONNECT_SECONDS, READ_SECONDS = 3, 30


def download(path: str, sha256: str, url: str, destination: Path) -> None:
    """Put a file at `destination`, from `url` or, when PELLUCID_MIRROR is set, from `path` under that folder."""
    mirror = os.environ.get(MIRROR)
    source = str(Path(mirror, path)) if mirror else url
    fetcher = pooch.create(
        destination.parent,
        base_url="",
        registry={destination.name: f"sha256:{sha256}"},
        urls={destination.name: source},
        retry_if_failed=0 if mirror else RETRIES,
    )
    downloader = _copy if mirror else pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS))
    pooch.get_logger().setLevel("WARNING")
    try:
        fetcher.fetch(destination.name, downloader=downloader)
    except (OSError, ValueError) as error:  # Every error of requests is an OSError
        mirrored = f" (the mirror's copy of {url})" if mirror else ""
        raise SetupError(
            f"Cannot fetch {source}{mirrored}: {_cause(error, sha256)}.\n"
            f"To work offline, set {MIRROR} to a folder that holds {path}.\n"
            "`--config preset=sample` runs on the bundled sample, and downloads no corpus."
        ) from error


def _copy(source: str, destination: str, _: object) -> None:
    shutil.copyfile(source, destination)


def _cause(error: Exception, sha256: str) -> str:
    if not isinstance(error, OSError):
        return f"its SHA-256 is not the catalogue's {sha256}"
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code}"
    return error.strerror or f"the connection failed ({type(error).__name__})"
