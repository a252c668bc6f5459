"""Faster linear layers on AMD's processors.

Torch multiplies float32 matrices with Intel's MKL, which runs at half speed on those that have AVX-512. It also ships
oneDNN, which does not, and gives the same products to within rounding.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

MIN_ROWS = 8
"""oneDNN first copies the weights into a layout of its own, which fewer rows do not repay."""
ROUND_ROWS = 16


def prefers_onednn() -> bool:
    processor = torch.cpu.get_capabilities()
    usable = torch.backends.mkldnn.is_available() and processor.get("avx512_f")
    return bool(usable and "AMD" in str(processor.get("cpu_name")))


def use_onednn(model: nn.Module) -> None:
    """In place, so that tied weights, hooks and saved files stay as they are."""
    for module in model.modules():
        if type(module) is nn.Linear:
            module.__class__ = OneDNNLinear


class OneDNNLinear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        in_float32 = input.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if not (input.is_cpu and in_float32 and input.numel() >= MIN_ROWS * self.in_features):
            return super().forward(input)
        return in_few_shapes(lambda rows: _Product.apply(rows, self.weight, self.bias), input)


def in_few_shapes(multiply: Callable[[Tensor], Tensor], input: Tensor) -> Tensor:
    """Pads the rows to a round number. oneDNN compiles a kernel for each new shape, at twice the product's cost."""
    rows = input.reshape(-1, input.shape[-1])
    spare = -len(rows) % ROUND_ROWS if len(rows) > 2 * ROUND_ROWS else 0
    product = multiply(torch.cat([rows, rows.new_zeros(spare, rows.shape[1])]) if spare else rows)
    return product[: len(rows)].reshape(*input.shape[:-1], product.shape[1])


class _Product(torch.autograd.Function):
    """rows @ weight.T + bias. Torch has no gradient for oneDNN's."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows if ctx.needs_input_grad[1] else None, weight)
        product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
        return product

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
        (rows, weight), (of_rows, of_weight, of_bias) = ctx.saved_tensors, ctx.needs_input_grad
        return (
            _Product.apply(gradient, weight.T, None) if of_rows else None,
            _Product.apply(gradient.T, rows.T, None) if of_weight else None,
            gradient.sum(0) if of_bias else None,
        )
