"""What each kind of job needs. A cluster is asked for it, and one machine runs as many jobs as it has room for."""

from collections.abc import Callable
from typing import Literal

Kind = Literal["light", "model", "training"]

CLUSTER_THREADS = 4
"""For a model job, unless params.yaml says. The machine that submits jobs is no guide to those that run them."""

GB_AND_MINUTES: dict[str, dict[Kind, tuple[int, int]]] = {
    "sample": {"light": (1, 10), "model": (3, 15), "training": (3, 20)},
    "cpu": {"light": (2, 20), "model": (3, 60), "training": (5, 120)},
    # The largest light job, CNN's n-gram models, has two processes of 9 and 6 GB. The other kinds are estimates.
    "paper": {"light": (16, 240), "model": (32, 360), "training": (48, 1440)},
}


def needs(kind: Kind, preset: str, devices: int) -> dict[str, int | Callable[..., int]]:
    """A rule's `resources`. Each new attempt at a job gets as much memory and time again."""
    gigabytes, minutes = GB_AND_MINUTES[preset][kind]
    processes = devices if kind == "training" else 1
    return {
        "mem_mb": lambda wildcards, attempt: 1000 * gigabytes * processes * attempt,
        "runtime": lambda wildcards, attempt: minutes * attempt,
        "gpu": count_gpus(kind, preset, devices),
        "nodes": 1,  # Or Slurm might put two GPUs on different nodes
    }


def count_gpus(kind: Kind, preset: str, devices: int) -> int:
    """The other presets' models are small, so their jobs share a GPU if there is one, and never wait for it."""
    return {"light": 0, "model": 1, "training": devices}[kind] if preset == "paper" else 0
