"""What this machine has, and which commit it runs."""

import ctypes
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import psutil
from joblib import cpu_count

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
"""The numbers of two options of glibc's `mallopt`."""


def cores() -> int:
    """Those that this process may use, which in a container are fewer than it can see."""
    return int(cpu_count())


def memory_gb() -> float:
    limit = Path("/sys/fs/cgroup/memory.max")
    allowed = limit.read_text().strip() if limit.is_file() else ""
    total: int = psutil.virtual_memory().total
    return min(total, int(allowed) if allowed.isdigit() else total) / 2**30


def has_gpu_driver() -> bool:
    return any(Path(device).exists() for device in ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd"))  # NVIDIA, WSL and AMD


def peak_memory_mb() -> int:
    """Of this process or its largest child."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset // 2**20)
    import resource

    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def keep_freed_memory() -> None:
    """Left alone, glibc gives a batch's memory back, and the kernel must clear each page again for the next batch."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_TRIM_THRESHOLD, 2**31 - 1)
        mallopt(M_MMAP_THRESHOLD, 2**25)  # Larger blocks still go back, so that they cannot fragment the heap


def limit_kernel_caches() -> None:
    """Call it before torch runs. oneDNN keeps 1,024 kernels, but each batch has a new shape and needs new ones.

    The old ones pin freed memory all over the heap, which can double a training job's size.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")


def describe_hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.is_file() else None
    description = f"{model[1] if model else platform.machine()}, {cores()} cores, {memory_gb():.0f} GB"
    torch = sys.modules.get("torch")
    on_gpu = torch is not None and torch.cuda.is_initialized()
    return f"{description}, {torch.cuda.get_device_name()}" if torch and on_gpu else description


def git_state() -> tuple[str | None, bool]:
    """The commit, if there is one, and whether the code or the params differ from it."""
    changes = _git("--no-optional-locks", "status", "--porcelain", "--", "src", "*.py", "Snakefile", "params.yaml")
    return _git("rev-parse", "HEAD"), bool(changes)


def _git(*arguments: str) -> str | None:
    try:
        return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
