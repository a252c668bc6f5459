"""Several processes that train one model together, a device each, through accelerate."""

import os
from collections.abc import Sequence

import torch
from torch import nn


def process_count() -> int:
    """Return the number of processes, which is 1 unless `accelerate launch` or `torchrun` started this one."""
    return int(os.environ.get("WORLD_SIZE", 1))


def process_index() -> int:
    return int(os.environ.get("RANK", 0)) if process_count() > 1 else 0


def join_others(parameters: Sequence[nn.Parameter]) -> None:
    """Connect to the other processes, and start from the first one's weights."""
    from accelerate import PartialState
    from accelerate.utils import broadcast

    PartialState(cpu=parameters[0].is_cpu)
    broadcast([parameter.data for parameter in parameters])


def share_step(parameters: Sequence[nn.Parameter], loss: float, batches: int) -> float:
    """Average the gradients and the loss over this step's `batches`. A process that had none adds nothing.

    A parameter that no process used keeps no gradient, so that the optimiser leaves it alone.
    """
    from accelerate.utils import reduce

    gradients = [torch.zeros_like(parameter) if parameter.grad is None else parameter.grad for parameter in parameters]
    notes = gradients[0].new_tensor([loss, *(parameter.grad is not None for parameter in parameters)])
    total = reduce(torch.cat([notes, *(gradient.flatten() for gradient in gradients)]), "sum").div_(batches)
    notes, *means = total.split([len(notes), *(parameter.numel() for parameter in parameters)])
    loss, *used = notes.tolist()
    for parameter, mean, in_use in zip(parameters, means, used, strict=True):
        parameter.grad = mean.view_as(parameter) if in_use else None
    return loss
