"""What each kind of job asks a cluster for. A run on one machine ignores it."""

from collections.abc import Callable
from typing import Literal

Kind = Literal["light", "model", "training"]

CLUSTER_THREADS = 4
"""For a model job, unless params.yaml says. The machine that submits jobs is no guide to those that run them."""

GB_AND_MINUTES: dict[str, dict[Kind, tuple[int, int]]] = {
    "sample": {"light": (2, 10), "model": (4, 15), "training": (4, 20)},
    "cpu": {"light": (4, 20), "model": (4, 60), "training": (6, 120)},
    # Estimates, since this preset has not been run at full size.
    "paper": {"light": (32, 240), "model": (32, 360), "training": (48, 1440)},
}


def needs(kind: Kind, preset: str, devices: int) -> dict[str, int | Callable[..., int]]:
    """A rule's `resources`. Each new attempt at a job gets as much memory and time again."""
    gigabytes, minutes = GB_AND_MINUTES[preset][kind]
    processes = devices if kind == "training" else 1
    return {
        "mem_mb": lambda wildcards, attempt: 1000 * gigabytes * processes * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
        "gpu": processes if preset == "paper" and kind != "light" else 0,
    }
