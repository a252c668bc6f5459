"""`python -m benchmarks [NAME ...]` writes reports/benchmarks/NAME.csv. It expects what `make bench` prepares."""

import argparse
import os
from dataclasses import astuple, fields
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.timing import Figure
from pellucid.cli.loading import quieten_libraries
from pellucid.files import atomic
from pellucid.pipeline import machine
from pellucid.pipeline.forking import THREADS
from pellucid.pipeline.tables import write_csv

TIMED = (
    "classify",
    "post_hoc",
    "compare",
    "attribute",
    "steer",
    "reader",
    "shortcuts",
    "idle_pipeline",
    "scaling",
    "concepts",
)
NAMES = (*TIMED, "chat", "chat_memory", "chat_repeats", "coverage", "sentences", "legibility", "no_source", "banking77")
ON_REQUEST = ("full_size", "loss_weights", "news_backbones", "gpu_jobs")
"""The first needs about 50 GB of disk, the next two a run of the cpu preset, and the last an NVIDIA GPU."""
REPORTS = Path("reports/benchmarks")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"The default is all of: {', '.join(NAMES)}.")
    parser.add_argument("--threads", type=int, default=1, help="For Pellucid and its peers alike.")
    options = parser.parse_args()
    if unknown := sorted(set(options.names) - {*NAMES, *ON_REQUEST}):
        parser.error(f"There is no benchmark {unknown[0]}. Choose from: {', '.join(NAMES + ON_REQUEST)}.")
    os.environ |= dict.fromkeys([*THREADS, "RAYON_NUM_THREADS"], str(options.threads))
    threadpool_limits(options.threads)  # NumPy has loaded already
    quieten_libraries()

    commit, changed = machine.git_state()
    code = f"{(commit or '')[:7]}{'+' * changed}"
    for name in options.names or NAMES:
        rows = []
        for figure in import_module(f"benchmarks.{name}").run():
            print(f"{name}: {figure.work}: {figure.system}: {figure.metric} {figure.value:.4g}", flush=True)
            hardware = machine.describe_hardware()  # It names a GPU only once that is in use
            rows.append([*astuple(figure)[:-1], f"{figure.value:.4g}", options.threads, hardware, code])
        with atomic(REPORTS / f"{name}.csv") as staged:
            write_csv(staged, [*(field.name for field in fields(Figure)), "threads", "hardware", "commit"], rows)


if __name__ == "__main__":
    main()
