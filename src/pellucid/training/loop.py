"""The one training loop. A paper supplies its examples, its loss and its dev score."""

import logging
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

import torch
from torch import Tensor, nn

from pellucid.display.progress import Progress
from pellucid.errors import InputError
from pellucid.training.batching import shuffled_batches
from pellucid.training.devices import precision_for, set_seed
from pellucid.training.history import History, Measurement
from pellucid.training.settings import TrainingSettings

T = TypeVar("T")

logger = logging.getLogger(__name__)

LOSS_POINTS = 50


@dataclass(frozen=True)
class DevMetric:
    """How to choose among checkpoints. The loop sees no other data than the training set and this."""

    name: str
    measure: Callable[[], float]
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
    rate_factors: Mapping[nn.Module, float] | None = None,
) -> History:
    """Train the parameters that require gradients with AdamW, and leave the best on dev in `model`.

    `before_step` gets the number of steps done so far. `rate_factors` multiplies the learning rate of parts of
    the model. The model ends in evaluation mode.
    """
    if not examples:
        raise InputError("There are no training examples.")
    set_seed(seed)
    generator = random.Random(seed)
    lengths = [length(example) for example in examples]
    batches = [
        batch for _ in range(settings.epochs) for batch in shuffled_batches(lengths, settings.batch_size, generator)
    ]
    steps = len(batches)
    dev_steps = {math.ceil(steps * (n + 1) / settings.evaluations) for n in range(settings.evaluations)}
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = _optimizer(parameters, settings, rate_factors or {})
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: learning_rate_factor(step, steps, settings))
    precision = precision_for(model, mixed=settings.mixed_precision)

    measurements: list[Measurement] = []
    losses: list[float] = []
    best_score, best_step, best_weights = -math.inf, 0, []
    with Progress("training", steps) as progress:
        for step, batch in enumerate(batches, start=1):
            if before_step is not None:
                before_step(step - 1)
            model.train()
            with precision():
                batch_loss = loss([examples[index] for index in batch])
            losses.append(batch_loss.item())
            _require_finite(losses[-1], "loss", step)
            batch_loss.backward()
            nn.utils.clip_grad_norm_(parameters, settings.max_gradient_norm)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
            progress.advance(f"loss {fmean(losses):.3f}")

            if step % math.ceil(steps / LOSS_POINTS) == 0 or step == steps:
                measurements.append(Measurement(step, "loss", fmean(losses)))
                losses.clear()
            if step in dev_steps:
                model.eval()
                with torch.no_grad():
                    value = dev.measure()
                _require_finite(value, f"dev {dev.name}", step)
                measurements.append(Measurement(step, f"dev_{dev.name}", value))
                logger.info("step %d of %d: dev %s %.2f", step, steps, dev.name, value)
                if (score := value if dev.higher_is_better else -value) > best_score:
                    best_score, best_step = score, step
                    best_weights = [parameter.detach().to("cpu", copy=True) for parameter in parameters]

    with torch.no_grad():
        for parameter, weights in zip(parameters, best_weights, strict=True):
            parameter.copy_(weights)
    return History(measurements, best_step)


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
