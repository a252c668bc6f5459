"""A bi-GRU for padded batches that trains fast on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class BidirectionalGRU(nn.Module):
    """A bi-GRU whose backward pass starts at each row's true end.

    Packed sequences do the same, but their gradient is dozens of times slower on a CPU. Here each row is
    reversed within its own length, so that padding comes last in both directions.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.left_to_right = nn.GRU(input_size, hidden_size)
        self.right_to_left = nn.GRU(input_size, hidden_size)
        for name, parameter in self.named_parameters():
            if "weight" in name:
                for gate in parameter.data.chunk(3):
                    nn.init.orthogonal_(gate)
            else:
                nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """From [batch, word, input] to [batch, word, 2 * hidden]."""
        batch, words = mask.shape
        positions, rows = torch.arange(words, device=mask.device), torch.arange(batch, device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        places = (mirrored.T * batch + rows).flatten()

        def reverse(values: Tensor) -> Tensor:  # [word, batch, size]
            return values.flatten(0, 1).index_select(0, places).view_as(values)

        ahead = inputs.transpose(0, 1).contiguous()
        forwards, backwards = self._both_ways(ahead, reverse(ahead))
        return torch.cat([forwards, reverse(backwards)], dim=2).transpose(0, 1)

    def _both_ways(self, *inputs: Tensor) -> list[Tensor]:
        grus: list[Any] = [self.left_to_right, self.right_to_left]
        if inputs[0].device.type != "cpu":
            # Under autocast, cuDNN would use float16 whatever was asked for, and small gradients would vanish.
            with torch.autocast(inputs[0].device.type, enabled=False):
                return [gru(sequence.float())[0] for gru, sequence in zip(grus, inputs, strict=True)]
        projected = [
            linear(sequence, gru.weight_ih_l0, gru.bias_ih_l0) for gru, sequence in zip(grus, inputs, strict=True)
        ]
        weights, biases = (torch.stack([getattr(gru, name) for gru in grus]) for name in ("weight_hh_l0", "bias_hh_l0"))
        with torch.autocast("cpu", enabled=False):
            states = _Recurrence.apply(weights, biases, *projected)
        return list(states.unbind(1))


class _Recurrence(torch.autograd.Function):
    """The steps of several GRUs at once, as `nn.GRU` defines them, with the gradient written out.

    On a CPU, autograd spends most of a step on its own records. Here all that does not depend on the step before
    is taken out of the loops.
    """

    @staticmethod
    def forward(ctx: Any, weights: Tensor, biases: Tensor, *projected: Tensor) -> Tensor:
        """`projected` is each GRU's W_i x + b_i [word, batch, 3 * hidden], for the reset, update and new gates."""
        size, transposed = weights.shape[2], weights.mT.contiguous()
        gates = torch.stack(projected, dim=1).to(weights.dtype)
        states = weights.new_zeros(len(gates) + 1, *gates.shape[1:3], size)
        recurrent = torch.empty_like(gates)  # W_h h + b_h
        sigmoids, new = gates.split(2 * size, dim=3)
        steps = [recurrent, *recurrent.split(2 * size, dim=3), sigmoids, *sigmoids.chunk(2, dim=3), new]
        bias, before = biases[:, None], states[0]
        for whole, first, last, both, r, z, n, after in zip(*steps, states[1:], strict=True):
            torch.baddbmm(bias, before, transposed, out=whole)
            both.add_(first).sigmoid_()
            n.addcmul_(r, last).tanh_()
            before = torch.lerp(n, before, z, out=after)
        ctx.save_for_backward(states, gates, recurrent, weights)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, ...]:
        states, gates, recurrent, weights = ctx.saved_tensors
        r, z, n = gates.chunk(3, dim=3)
        # Each state's derivative by the new gate's input, and by the three parts of W_h h + b_h.
        by_new = torch.ops.aten.tanh_backward(1 - z, n)
        by_parts = gates.new_empty(*n.shape[:3], 3, n.shape[3])
        by_r, by_z, by_n = by_parts.unbind(3)
        torch.ops.aten.sigmoid_backward(by_new * recurrent.chunk(3, dim=3)[2], r, grad_input=by_r)
        torch.ops.aten.sigmoid_backward(states[:-1] - n, z, grad_input=by_z)
        torch.mul(by_new, r, out=by_n)

        totals = torch.cat(
            [torch.zeros_like(gradient[:1]), gradient]
        )  # The gradient of each state, through all later ones
        parts = by_parts.flatten(3)
        steps = zip(by_parts, parts, z, totals[:-1], totals[1:], totals[1:, :, :, None], strict=True)
        for split, whole, update, before, after, spread in reversed(list(steps)):
            split.mul_(spread)
            before.addcmul_(after, update).baddbmm_(whole, weights)

        by_gru, before = (steps.transpose(0, 1).flatten(1, 2) for steps in (parts, states[:-1]))
        of_weights, of_biases = by_gru.mT @ before, by_gru.sum(1)
        torch.mul(by_new, totals[1:], out=by_n)
        return of_weights, of_biases, *parts.unbind(1)
