"""What the similarities cost in memory and time."""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import get_args

import torch
from torch import Tensor
from torch.profiler import ProfilerActivity, profile

from pellucid.models.devices import default_device
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.background import SENTENCES
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import Method

Similarity = Callable[[Tensor, Tensor, Tensor, Tensor], Tensor]

PAIRS = 8


def training_step(similarity: Similarity, batch_size: int, tokens: int, hidden_size: int) -> Callable[[], object]:
    """Forward and backward over a batch of random premises, against twice as many hypotheses."""
    generator, device = torch.Generator().manual_seed(0), default_device()
    x, y = (
        torch.randn(size, tokens, hidden_size, generator=generator).to(device).requires_grad_()
        for size in (batch_size, 2 * batch_size)
    )
    x_mask, y_mask = (torch.ones(side.shape[:2], dtype=torch.bool, device=device) for side in (x, y))
    return lambda: torch.autograd.grad(similarity(x, x_mask, y, y_mask).sum(), (x, y))


def peak_megabytes(work: Callable[[], object]) -> float:
    """The most that the tensors which `work` makes hold at once. Unlike a process's size, it is the same each time."""
    # On a GPU too, allocations are events of the CPU.
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as profiler:
        work()
    with tempfile.TemporaryDirectory() as folder:
        profiler.export_chrome_trace(f"{folder}/trace.json")
        events = json.loads(Path(folder, "trace.json").read_bytes())["traceEvents"]
    held = peak = 0
    for event in sorted((event for event in events if event.get("name") == "[memory]"), key=lambda event: event["ts"]):
        held += event["args"]["Bytes"]
        peak = max(peak, held)
    return peak / 1e6


def best_milliseconds(work: Callable[[], object], repeats: int) -> float:
    """The fastest of some repeats, which other jobs on the machine disturb least."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        torch.get_device_module(default_device()).synchronize()
        times.append(time.perf_counter() - started)
    return 1000 * min(times)


@torch.no_grad()
def inference_milliseconds(scorer: RCMDScorer, tokens: int, repeats: int) -> dict[str, float]:
    """For a pair of texts of this length: the encoder's time, and what each plan adds to it."""
    scorer.backbone.check_window(tokens)
    rotations = [" ".join((SENTENCES[n:] + SENTENCES[:n]) * (1 + tokens // 200)) for n in range(2 * PAIRS)]
    batch = scorer.backbone.tokenizer(rotations, truncation=True, max_length=tokens)["input_ids"]
    vectors = scorer.encoder(batch)[0].cpu()

    def score(method: Method) -> Callable[[], object]:
        pairs = list(zip(vectors[:PAIRS], vectors[PAIRS:], strict=True))
        return lambda: [contributions(x, y, method, scorer.transport).sum() for x, y in pairs]

    works = {"encoder": lambda: scorer.encoder(batch)} | {method: score(method) for method in get_args(Method)}
    return {name: best_milliseconds(work, repeats) / PAIRS for name, work in works.items()}
