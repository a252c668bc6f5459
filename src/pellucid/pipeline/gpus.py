"""Giving each job of a run on this machine its own GPUs. Snakemake counts them, but does not say which are free."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pellucid.errors import SetupError

SHARED_OUT = "PELLUCID_RUNS_GPUS"
"""The variable in which a run tells its jobs which GPUs there are. A cluster does that itself."""
VISIBLE = "CUDA_VISIBLE_DEVICES"
LOCKS = Path(".snakemake/gpus")


def visible_gpus() -> list[str]:
    """NVIDIA's, by the names that CUDA knows them under."""
    if VISIBLE in os.environ:
        return [name for name in os.environ[VISIBLE].split(",") if name not in ("", "-1")]
    try:
        query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
        return subprocess.run(query, capture_output=True, text=True, check=True).stdout.split()
    except (OSError, subprocess.CalledProcessError):
        return []


def turned_off() -> bool:
    """Whether the user has asked for the CPU."""
    return os.environ.get("PELLUCID_DEVICE") == "cpu" or os.environ.get(VISIBLE) == ""


def require_usable() -> None:
    """For a job that has asked for a GPU. On the CPU it would hold that card for weeks."""
    from pellucid.models.devices import default_device

    if not turned_off() and default_device().type == "cpu":
        raise SetupError("This job needs a GPU, and torch can use none here. Set PELLUCID_DEVICE=cpu to go on anyway.")


@contextmanager
def own_gpus(count: int) -> Iterator[None]:
    """Call it before CUDA starts. Where too few are free, as when a user lets jobs share a card, all stay visible."""
    with ExitStack() as held:
        taken: list[str] = []
        for number, name in enumerate(os.environ.get(SHARED_OUT, "").split()):
            if len(taken) < count:
                with suppress(Timeout):
                    held.enter_context(FileLock(LOCKS / f"{number}.lock", blocking=False))
                    taken.append(name)
        if taken and len(taken) == count:
            os.environ[VISIBLE] = ",".join(taken)
        yield
