"""Fetch one corpus."""

from pathlib import Path

from pellucid.corpora.download import download
from pellucid.display.progress import track


def run(*, sources: list[tuple[str, str, str]], files: list[Path]) -> None:
    """`sources` gives each file's catalogue path, SHA-256 and address."""
    for (path, sha256, url), destination in track(list(zip(sources, files, strict=True)), "downloading"):
        download(path, sha256, url, destination)
