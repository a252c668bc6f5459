"""Where models run, in what precision, and the seed that they start from."""

import logging
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

import torch
from torch import nn

from pellucid.errors import SetupError

logger = logging.getLogger(__name__)


def default_device() -> torch.device:
    """CUDA where there is a GPU, otherwise the CPU. An empty CUDA_VISIBLE_DEVICES forces the CPU.

    Processes that train together take a GPU each.
    """
    if not torch.cuda.is_available():
        return torch.device("cpu")
    index, gpus = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
    if index >= gpus:
        raise SetupError(f"Training process {index + 1} has no GPU of its own: there are {gpus}. Use fewer devices.")
    return torch.device("cuda", index)


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for the type. Without them, bfloat16 is emulated, and slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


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
