"""Put a copy of the first seed's scorer where people load it."""

import shutil
from pathlib import Path


def run(*, trained: Path, scorer: Path) -> None:
    shutil.copytree(trained, scorer)
