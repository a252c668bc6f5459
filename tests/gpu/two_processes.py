"""Each process of test_processes.py runs this, and writes the weights that it ended with."""

import json
import os
import sys
from pathlib import Path

import torch

from pellucid.models.devices import default_device
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

rank = int(os.environ["RANK"])
model = torch.nn.ParameterDict({name: torch.tensor([1.0 + rank]) for name in ("used", "unused")}).to(default_device())
seen = []


def loss(batch):
    seen.append(batch)
    return (model["used"] - sum(batch)).square().sum()


settings = TrainingSettings(
    epochs=1, batch_size=1, learning_rate=0.5, schedule="constant", warmup=0, weight_decay=0.1, evaluations=1
)
settings = settings.model_copy(update={"max_gradient_norm": 100})
history = fit(model, [1, -2, 4, 8, -16], length=abs, loss=loss, dev=DevMetric("", lambda: 0), settings=settings, seed=0)
losses = [point.value for point in history.measurements if point.metric == "loss"]
weights = {name: parameter.item() for name, parameter in model.items()}
Path(sys.argv[1], f"{rank}.json").write_text(json.dumps({"weights": weights, "seen": seen, "losses": losses}))
