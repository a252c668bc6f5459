"""Where models run, and the seed that they start from."""

import torch
from torch import nn


def default_device() -> torch.device:
    """CUDA where there is a GPU, otherwise the CPU. An empty CUDA_VISIBLE_DEVICES forces the CPU."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def device_of(model: nn.Module) -> torch.device:
    return next(model.parameters()).device


def set_seed(seed: int) -> None:
    """Fix initial weights and dropout on every device. Shuffling has generators of its own."""
    torch.manual_seed(seed)
