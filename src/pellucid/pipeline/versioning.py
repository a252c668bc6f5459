"""Telling DVC about results that Snakemake made on its own."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def commit_stages(stages: Sequence[str]) -> str | None:
    """Record these stages' outputs in dvc.lock, or `dvc exp run` would discard them. Returns DVC's complaint."""
    command = [sys.executable, "-m", "dvc", "commit", "--force", *stages]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        return finished.stderr.strip()
    hold_results()
    return None


def hold_results() -> None:
    """Stop DVC from tidying away one preset's files when params.yaml switches to another.

    `dvc checkout` and `dvc exp run` delete the folders that dvc.yaml no longer names, unless a file in them has
    been touched since DVC last saw them. The notes on provenance are touched, as nothing reads their times.
    """
    for folder in [*Path().glob("results/*/*/provenance"), *Path().glob("data/downloads/*/provenance")]:
        if note := next(folder.rglob("*.meta"), None):
            os.utime(note)


if __name__ == "__main__":  # The dvc.yaml of a project from the first release runs this module
    hold_results()
