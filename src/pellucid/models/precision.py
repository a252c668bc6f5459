"""The `fast` precision: a model's inner layers multiply in bfloat16, on a device that has instructions for it.

All else stays in float32, including the saved weights and the output layer, whose logits bfloat16 would round too
coarsely to show what a deletion does.
"""

import logging
from typing import Any

from torch import Tensor, nn
from torch.nn.functional import linear

from pellucid.errors import require_choice
from pellucid.models.devices import device_of, has_bfloat16
from pellucid.models.linear import OneDNNLinear, in_few_shapes
from pellucid.text.results import Precision

logger = logging.getLogger(__name__)


def set_precision(model: Any, precision: Precision) -> None:
    """In place, on a model of transformers that will not be trained."""
    require_choice(precision, Precision, "precision")
    if precision == "exact":
        return
    if not has_bfloat16(device_of(model)):
        logger.warning("This device has no bfloat16 instructions, so the precision stays exact.")
        return
    head = model.get_output_embeddings()
    for layer in model.base_model.modules():
        if type(layer) in (nn.Linear, OneDNNLinear) and layer is not head:
            layer.__class__ = BFloat16Linear
            layer.register_buffer("rounded_weight", layer.weight.detach().bfloat16(), persistent=False)
    if precision_of(model) == "exact":
        logger.warning("A %s has no plain linear layers, so the precision stays exact.", type(model).__name__)


def precision_of(model: nn.Module) -> Precision:
    """What it really runs at, which may not be what was asked for."""
    return "fast" if any(isinstance(layer, BFloat16Linear) for layer in model.modules()) else "exact"


class BFloat16Linear(nn.Linear):
    rounded_weight: Tensor

    def forward(self, input: Tensor) -> Tensor:
        bias = None if self.bias is None else self.bias.bfloat16()
        return in_few_shapes(lambda rows: linear(rows, self.rounded_weight, bias), input.bfloat16()).to(input.dtype)
