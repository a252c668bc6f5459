"""Batches of similar length, so that little time goes on padding."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor

from pellucid.display.progress import track
from pellucid.models.devices import default_device

T = TypeVar("T")
R = TypeVar("R")

# Sorting the whole set would give every example the same batch mates in every epoch.
BATCHES_SORTED_TOGETHER = 50
THREAD_TOKENS, MOST_TOKENS = 384, 2048
"""In a batch. On a CPU a small one is faster, as its states stay in the cache."""
PADDING_SHARE = 1 / 12
"""Of a full batch. That much padding costs about what another pass of an encoder does."""


def _cut(indices: list[int], size: int) -> list[list[int]]:
    return [indices[start : start + size] for start in range(0, len(indices), size)]


def shuffled_batches(lengths: Sequence[int], batch_size: int, generator: random.Random) -> list[list[int]]:
    """One epoch: every index once, in random batches of similar length."""
    indices = generator.sample(range(len(lengths)), len(lengths))
    pools = _cut(indices, batch_size * BATCHES_SORTED_TOGETHER)
    batches = [batch for pool in pools for batch in _cut(sorted(pool, key=lengths.__getitem__), batch_size)]
    generator.shuffle(batches)
    return batches


def map_by_length(
    function: Callable[[list[T]], Sequence[R]],
    items: Sequence[T],
    length: Callable[[T], int],
    description: str,
    batch_tokens: int | None = None,
    *,
    padding: bool = True,
    most_padding: float | None = None,
) -> list[R]:
    """Run `function` without gradients on batches of at most `batch_tokens`; results keep the items' order.

    Without `padding`, only items of one length share a batch.
    """
    if batch_tokens is None:
        on_cpu = default_device().type == "cpu"
        batch_tokens = min(THREAD_TOKENS * torch.get_num_threads(), MOST_TOKENS) if on_cpu else MOST_TOKENS
    if most_padding is None:
        most_padding = PADDING_SHARE * batch_tokens
    lengths = [length(item) for item in items]
    batches: list[list[int]] = []
    longest = padded = 0
    for index in sorted(range(len(items)), key=lambda index: -lengths[index]):
        padded += longest - lengths[index]
        if not batches or (len(batches[-1]) + 1) * longest > batch_tokens or padded > (most_padding if padding else 0):
            batches.append([])
            longest, padded = lengths[index], 0
        batches[-1].append(index)
    results: dict[int, R] = {}
    with torch.no_grad():
        for batch in track(batches, description):
            results.update(zip(batch, function([items[index] for index in batch]), strict=True))
    return [results[index] for index in range(len(items))]


def pad(rows: Sequence[Sequence[int]], value: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Pad on the right. Returns the rows and a mask of their real positions, both [batch, longest]."""
    longest = max(map(len, rows))
    padded = [[*row, *[value] * (longest - len(row))] for row in rows]
    lengths = torch.tensor([len(row) for row in rows], device=device)
    mask = torch.arange(longest, device=device) < lengths[:, None]
    return torch.tensor(padded, dtype=torch.long, device=device), mask


def pooling_weights(groups: Sequence[Sequence[Sequence[int]]], tokens: int, device: torch.device) -> Tensor:
    """Weights [batch, group, token] that average each group of token positions; zero for an empty group."""
    weights = torch.zeros(len(groups), max(1, *map(len, groups)), tokens)
    cells = [
        (row, column, position)
        for row, members in enumerate(groups)
        for column, positions in enumerate(members)
        for position in positions
    ]
    if cells:
        weights[torch.tensor(cells).unbind(1)] = 1
    return (weights / weights.sum(2, keepdim=True).clamp(min=1)).to(device)
