"""Join the shards of a data set, split by split."""

import shutil
from pathlib import Path

from pellucid.pipeline.outcome import Splits


def run(*, parts: list[Path], whole: Splits) -> None:
    """A shard's file has its split's name."""
    for destination in whole:
        with destination.open("wb") as joined:
            for part in (path for path in parts if path.name == destination.name):
                with part.open("rb") as file:
                    shutil.copyfileobj(file, joined)
