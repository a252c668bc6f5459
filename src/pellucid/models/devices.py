"""Where models run, in what precision, and the seed that they start from."""

import logging
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from pellucid.errors import SetupError

logger = logging.getLogger(__name__)

DEVICE = "PELLUCID_DEVICE"
NVIDIA_DRIVER = Path("/dev/nvidiactl")


def default_device() -> torch.device:
    """A GPU if torch can use one, NVIDIA's or Apple's, and otherwise the CPU.

    Processes that train together take an NVIDIA GPU each.
    """
    if (asked := os.environ.get(DEVICE) or "auto") not in ("auto", "cpu"):
        raise SetupError(f"{DEVICE} is {asked!r}, but it should be auto or cpu.")
    if asked == "cpu" or os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return torch.device("cpu")
    if torch.cuda.is_available():
        index, gpus = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
        if index >= gpus:
            raise SetupError(
                f"Training process {index + 1} has no GPU of its own: there are {gpus}. Use fewer devices."
            )
        return _tried(torch.device("cuda", index))
    if torch.backends.mps.is_available() and "LOCAL_RANK" not in os.environ:
        return _tried(torch.device("mps"))
    if NVIDIA_DRIVER.exists():
        _pass_over(f"torch {torch.__version__} finds no GPU that suits its build and the NVIDIA driver")
    return torch.device("cpu")


@cache
def _tried(gpu: torch.device) -> torch.device:
    """Torch reports a card that is too old for its build as available, and fails at the first product."""
    try:
        ones = torch.ones(2, 2, device=gpu)
        (ones @ ones).sum().item()
    except RuntimeError as error:
        if "out of memory" in str(error) or "busy" in str(error):  # That will pass, and the CPU may take days
            raise SetupError(f"The GPU is full or busy. Wait for it, or set {DEVICE}=cpu.") from error
        _pass_over(f"torch {torch.__version__} cannot use the GPU ({str(error).splitlines()[0]})")
        return torch.device("cpu")
    return gpu


@cache
def _pass_over(reason: str) -> None:
    logger.warning("Models will run on the CPU: %s. Install a build of torch for this card and driver.", reason)


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for the type. Without them, bfloat16 is emulated, and slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device.type != "cpu" or not any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16"))):
        return False
    # They can be switched off, as by ONEDNN_MAX_CPU_ISA.
    return bool(torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def precision_for(model: nn.Module, *, mixed: bool) -> Callable[[], AbstractContextManager[Any]]:
    """Makes blocks that multiply in bfloat16, if `mixed` asks for it and the model's device has it."""
    device = device_of(model)
    if mixed and has_bfloat16(device):
        return partial(torch.autocast, device.type, torch.bfloat16)
    if mixed:
        logger.info("using float32, since this device has no bfloat16 instructions")
    return nullcontext


def set_seed(seed: int) -> None:
    """Fix initial weights and dropout on every device. Shuffling has generators of its own."""
    torch.manual_seed(seed)
