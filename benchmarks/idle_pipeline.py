"""A `snakemake` run with nothing to do."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.timing import OURS, Figure, race


def run() -> Iterator[Figure]:
    def snakemake() -> None:
        command = [sys.executable, "-m", "snakemake", "--cores", "8", "--config", "preset=sample"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        if "Nothing to be done" not in done.stdout + done.stderr:
            raise SystemExit("Error: the sample was not up to date. Run `make run` first.")

    yield Figure("the finished sample", OURS, "seconds", race({OURS: snakemake}, rounds=5)[OURS].seconds)
