"""Fetch one corpus."""

from pathlib import Path

from pellucid.corpora.download import Source, download


def run(*, sources: list[Source], files: list[Path]) -> None:
    download(sources, files)
