"""All that a training run needs to go on exactly as if it had never stopped, in one safetensors file."""

import logging
import math
import os
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from pellucid.errors import InputError, SetupError
from pellucid.files import atomic
from pellucid.training.history import Measurement
from pellucid.training.processes import process_index

logger = logging.getLogger(__name__)

INTERVAL, DEFAULT_SECONDS = "PELLUCID_CHECKPOINT_SECONDS", 180


@dataclass(frozen=True)
class Carried:
    """What training changes besides the weights, such as the vectors of a concept store."""

    get: Callable[[], Tensor]
    set: Callable[[Tensor], None]


@dataclass
class TrainingState:
    """How far a run has come."""

    step: int = 0
    measurements: list[Measurement] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    """The training losses since the last measurement."""
    best_score: float | None = None
    best_step: int = 0


class Checkpoints:
    """Holds a run's state and its best weights, and saves them now and then if it has a `place`."""

    def __init__(
        self,
        place: Path | None,
        parameters: Sequence[nn.Parameter],
        optimizer: torch.optim.Optimizer,
        carried: Carried | None,
    ) -> None:
        self._path = None if place is None else place / "training.safetensors"
        self._parameters, self._optimizer, self._carried = parameters, optimizer, carried
        self._interval, self._saved = _interval(), time.monotonic()
        self._best: list[Tensor] = []
        self.state = TrainingState()

    def keep_if_best(self, score: float) -> None:
        if self.state.best_score is None or score > self.state.best_score:
            self.state.best_score, self.state.best_step = score, self.state.step
            self._best = [parameter.detach().to("cpu", copy=True) for parameter in self._parameters]

    def load_best(self) -> None:
        self._load(self._best)

    def save_if_due(self) -> None:
        if self._path is None or process_index() or time.monotonic() - self._saved < self._interval:
            return
        device = self._parameters[0].device
        tensors = {f"weights.{n}": parameter.detach() for n, parameter in enumerate(self._parameters)}
        tensors |= {f"best.{n}": weight for n, weight in enumerate(self._best)}
        for n, optimizer_state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer.{n}.{name}": value for name, value in optimizer_state.items()}
        tensors["random.cpu"] = torch.get_rng_state()
        if device.type != "cpu":
            tensors[f"random.{device.type}"] = torch.get_device_module(device).get_rng_state(device)
        if self._carried is not None:
            tensors["carried.0"] = self._carried.get()
        state_json = TypeAdapter(TrainingState).dump_json(self.state).decode()
        try:
            with atomic(self._path) as staged:
                # On CUDA a GRU's weights are views of one buffer, which safetensors refuses.
                save_file(
                    {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, staged, {"at": state_json}
                )
        except SetupError as error:
            logger.warning("Training goes on without a new checkpoint. %s", error)
        self._saved = time.monotonic()

    def resume(self) -> bool:
        """Restore the run from its checkpoint file. Return False if the file is missing or damaged."""
        if self._path is None or not self._path.exists():
            return False
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        try:
            with safe_open(self._path, "pt") as file:
                self.state = TypeAdapter(TrainingState).validate_json(file.metadata()["at"])
                for key in file.offset_keys():
                    group, _, name = key.rpartition(".")
                    groups[group][name] = file.get_tensor(key).clone()
        except (SafetensorError, ValueError):
            logger.warning("The checkpoint %s is damaged, so training starts again.", self._path)
            self.state = TrainingState()
            return False
        weights, self._best = (
            [saved[str(n)] for n in range(len(saved))] for saved in (groups["weights"], groups["best"])
        )
        self._load(weights)
        optimizer_states = {
            int(key.partition(".")[2]): saved for key, saved in groups.items() if key.startswith("optimizer.")
        }
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": optimizer_states})
        if self._carried is not None:
            self._carried.set(groups["carried"]["0"])
        torch.set_rng_state(groups["random"]["cpu"])
        if (device := self._parameters[0].device).type != "cpu" and device.type in groups["random"]:
            torch.get_device_module(device).set_rng_state(groups["random"][device.type], device)
        return True

    def _load(self, weights: Sequence[Tensor]) -> None:
        with torch.no_grad():
            for parameter, weight in zip(self._parameters, weights, strict=True):
                parameter.copy_(weight)


def _interval() -> float:
    given = os.environ.get(INTERVAL, DEFAULT_SECONDS)
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not seconds >= 0:
        raise InputError(f"{INTERVAL} is {given!r}, but it should be a number of seconds.")
    return seconds
