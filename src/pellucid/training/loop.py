"""The one training loop. A paper supplies its examples, its loss and its dev score."""

import logging
import math
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

import torch
from torch import Tensor, nn

from pellucid.display.progress import Progress
from pellucid.errors import InputError
from pellucid.models.batching import shuffled_batches
from pellucid.models.devices import precision_for, set_seed
from pellucid.resuming import next_place
from pellucid.training.checkpoints import Carried, Checkpoints
from pellucid.training.dropout import FastDropout
from pellucid.training.history import History, Measurement
from pellucid.training.processes import join_others, process_count, process_index, share_step
from pellucid.training.settings import TrainingSettings

T = TypeVar("T")

logger = logging.getLogger(__name__)

LOSS_POINTS = 50


@dataclass(frozen=True)
class DevMetric:
    """How to choose among checkpoints. The loop sees no other data than the training set and this."""

    name: str
    measure: Callable[[], float | Mapping[str, float]]
    """If it gives several values by name, all are recorded, and the one called `name` chooses."""
    higher_is_better: bool = True


def learning_rate_factor(step: int, steps: int, settings: TrainingSettings) -> float:
    """The share of the full learning rate at `step`, counted from 0."""
    warmup = int(settings.warmup * steps)
    if step < warmup:
        return (step + 1) / (warmup + 1)
    return 1.0 if settings.schedule == "constant" else (steps - step) / (steps - warmup)


def fit(
    model: nn.Module,
    examples: Sequence[T],
    *,
    length: Callable[[T], int],
    loss: Callable[[list[T]], Tensor],
    dev: DevMetric,
    settings: TrainingSettings,
    seed: int,
    before_step: Callable[[int], None] | None = None,
    carried: Carried | None = None,
    rate_factors: Mapping[nn.Module, float] | None = None,
) -> History:
    """Train the parameters that require gradients with AdamW, and leave the best on dev in `model`.

    `before_step` gets the number of steps done so far. `rate_factors` multiplies the learning rate of parts of
    the model. The model ends in evaluation mode.

    A run can be resumed exactly if `loss` draws only on torch's random numbers, and all else that changes is
    `carried`. Several processes take a batch each in every step, and all end with the same weights.
    """
    if not examples:
        raise InputError("There are no training examples.")
    set_seed(seed)
    generator, processes = random.Random(seed), process_count()
    lengths = [length(example) for example in examples]
    batches = [
        batch for _ in range(settings.epochs) for batch in shuffled_batches(lengths, settings.batch_size, generator)
    ]
    steps = math.ceil(len(batches) / processes)
    dev_steps = {math.ceil(steps * (n + 1) / settings.evaluations) for n in range(settings.evaluations)}
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = _optimizer(parameters, settings, rate_factors or {})
    peaks = [group["lr"] for group in optimizer.param_groups]
    precision = precision_for(model, mixed=settings.mixed_precision)
    has_transformer = any(hasattr(module, "config") for module in model.modules())  # Smaller models gain nothing
    dropout = FastDropout if has_transformer and parameters[0].is_cpu else nullcontext
    checkpoints = Checkpoints(next_place(), parameters, optimizer, carried)
    if checkpoints.resume():
        logger.info("training: resuming after step %d of %d", checkpoints.state.step, steps)
    if processes > 1:
        join_others(parameters)

    def backward(number: int) -> float:
        if number >= len(batches):
            return 0
        if processes > 1:  # Each process gets different dropout, and a checkpoint need not save their generators
            set_seed(seed * len(batches) + number)
        with precision(), dropout():
            batch_loss = loss([examples[index] for index in batches[number]])
        batch_loss.backward()
        return batch_loss.item()

    def learn(done: int) -> float:
        model.train()
        value = backward(done * processes + process_index())
        if processes > 1:
            value = share_step(parameters, value, min(processes, len(batches) - done * processes))
        _require_finite(value, "loss", done + 1)
        nn.utils.clip_grad_norm_(parameters, settings.max_gradient_norm)
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * learning_rate_factor(done, steps, settings)
        optimizer.step()
        optimizer.zero_grad()
        return value

    state = checkpoints.state
    with Progress("training", steps - state.step) as progress:
        for step in range(state.step + 1, steps + 1):
            if before_step is not None:
                before_step(step - 1)
            state.losses.append(learn(step - 1))
            state.step = step
            progress.advance(f"loss {fmean(state.losses):.3f}")
            if step % math.ceil(steps / LOSS_POINTS) == 0 or step == steps:
                state.measurements.append(Measurement(step, "loss", fmean(state.losses)))
                state.losses.clear()
            if step in dev_steps:
                model.eval()
                with torch.no_grad():
                    measured = dev.measure()
                values = measured if isinstance(measured, Mapping) else {dev.name: measured}
                value = values[dev.name]
                _require_finite(value, f"dev {dev.name}", step)
                state.measurements += [Measurement(step, f"dev_{name}", values[name]) for name in values]
                logger.info("step %d of %d: dev %s %.2f", step, steps, dev.name, value)
                checkpoints.keep_if_best(value if dev.higher_is_better else -value)
            checkpoints.save_if_due()

    checkpoints.load_best()
    model.eval()
    return History(state.measurements, state.best_step)


def _optimizer(
    parameters: list[nn.Parameter], settings: TrainingSettings, rate_factors: Mapping[nn.Module, float]
) -> torch.optim.AdamW:
    factors = {parameter: factor for part, factor in rate_factors.items() for parameter in part.parameters()}
    groups = [
        {"params": [p for p in parameters if factors.get(p, 1) == factor], "lr": factor * settings.learning_rate}
        for factor in sorted({1, *factors.values()})
    ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def _require_finite(value: float, name: str, step: int) -> None:
    if not math.isfinite(value):
        raise InputError(f"The {name} became {value} at step {step}. Try a lower learning_rate.")
