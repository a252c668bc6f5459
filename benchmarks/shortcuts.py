"""What Pellucid's own plumbing earns: its call to oneDNN, its dropout, its GRU's gradient and its fork server."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from benchmarks.timing import OURS, Figure, beside_ours, race
from pellucid.aoa.recurrent import BidirectionalGRU
from pellucid.models.backbones import SMALL_ENCODER, SMALL_GENERATOR, load_encoder, load_encoder_decoder
from pellucid.models.devices import precision_for
from pellucid.models.linear import OneDNNLinear
from pellucid.pipeline.project import FILES, copy_project_file
from pellucid.training.dropout import FastDropout


def run() -> Iterator[Figure]:
    ours = load_encoder(SMALL_ENCODER).model
    plain, ids = deepcopy(ours), torch.randint(1000, 2000, (32, 32))
    for layer in plain.modules():
        if isinstance(layer, OneDNNLinear):
            layer.__class__ = nn.Linear
    for work, step in {"the encoder's pass": torch.no_grad()(_encode), "the encoder's gradient": _learn}.items():
        timed = race({OURS: partial(step, ours, ids), "without_onednn": partial(step, plain, ids)}, rounds=7)
        yield from beside_ours(work, timed)

    generator = load_encoder_decoder(SMALL_GENERATOR).model.train()
    for work, (texts, tokens) in {"a T5's gradient on news": (4, 400), "a T5's gradient on dialogue": (16, 90)}.items():
        step = partial(_learn_to_write, generator, torch.randint(1000, 2000, (texts, tokens)))
        yield from beside_ours(
            work, race({OURS: partial(step, FastDropout), "torchs_dropout": partial(step, nullcontext)})
        )

    gru, words = BidirectionalGRU(128, 96), torch.randn(16, 450, 128, requires_grad=True)  # The cpu preset's sizes
    steps = {OURS: partial(_recur, gru, words), "autograd": partial(_recur, _AutogradGRU(128, 96), words)}
    yield from beside_ours("the GRU's gradient", race(steps, rounds=7))

    timed = race({OURS: partial(_pipeline, "tmp"), "without_fork_server": partial(_pipeline, "t" * 110)}, rounds=1)
    yield from beside_ours("the sample's rcmd target", timed)


def _encode(model: nn.Module, ids: Tensor) -> Tensor:
    return model(input_ids=ids).last_hidden_state


def _learn(model: nn.Module, ids: Tensor) -> None:
    _encode(model, ids).sum().backward()


def _learn_to_write(model: nn.Module, ids: Tensor, dropout: Callable[[], AbstractContextManager]) -> None:
    with precision_for(model, mixed=True)(), dropout():
        loss = model(input_ids=ids, labels=ids[:, :20].contiguous()).loss
    loss.backward()


class _AutogradGRU(BidirectionalGRU):
    def _both_ways(self, *inputs: Tensor) -> list[Tensor]:
        return [self.left_to_right(inputs[0])[0], self.right_to_left(inputs[1])[0]]


def _recur(gru: BidirectionalGRU, words: Tensor) -> None:
    gru(words, torch.ones(words.shape[:2], dtype=torch.bool)).sum().backward()


def _pipeline(temporary: str) -> None:
    """In a new project. Where the temporary folder's path is too long for a socket, no server starts."""
    with tempfile.TemporaryDirectory() as folder:
        for name in FILES:
            if not name.startswith(".dvc"):
                copy_project_file(name, Path(folder))
        Path(folder, temporary).mkdir()
        command = ["snakemake", "rcmd", "--cores", "1", "--config", "preset=sample"]
        environment = os.environ | {"TMPDIR": f"{folder}/{temporary}"}
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
