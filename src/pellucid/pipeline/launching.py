"""One training job as several processes of this machine."""

import os
import sys
import tempfile
from collections.abc import Callable

import torch
from torch.multiprocessing.spawn import ProcessExitedException, start_processes

from pellucid.models.devices import default_device
from pellucid.pipeline import machine
from pellucid.pipeline.forking import THREADS


def launch(count: int, run: Callable[[list[str], bool], int], arguments: list[str]) -> int:
    """Each process calls `run`, and is told whether it is the first. When one fails, the others are stopped."""
    threads = int(os.environ.get(THREADS[0], machine.cores()))
    os.environ |= dict.fromkeys(THREADS, str(max(threads // count, 1)))
    os.environ |= dict.fromkeys(["WORLD_SIZE", "LOCAL_WORLD_SIZE"], str(count))
    for name in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        os.environ.setdefault(name, "lo0" if sys.platform == "darwin" else "lo")
    with tempfile.TemporaryDirectory(prefix="pellucid-") as folder:  # They meet in a file, and not on an open port
        try:
            start_processes(_member, (count, f"file://{folder}/meeting", run, arguments), count)
        except ProcessExitedException as error:
            if error.signal_name:
                print(f"Error: training process {error.error_index + 1} got {error.signal_name}.", file=sys.stderr)
            return error.exit_code if error.exit_code > 0 else 128 - error.exit_code
    return 0


def _member(index: int, count: int, meeting: str, run: Callable[[list[str], bool], int], arguments: list[str]) -> None:
    os.environ |= dict.fromkeys(["RANK", "LOCAL_RANK"], str(index))
    machine.keep_freed_memory()
    backend = "nccl" if default_device().type == "cuda" else "gloo"
    torch.distributed.init_process_group(backend, meeting, world_size=count, rank=index)
    status = run(arguments, index == 0)
    torch.distributed.destroy_process_group()
    sys.exit(status)
