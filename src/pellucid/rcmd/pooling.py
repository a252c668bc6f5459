"""A model's own sentence vector, as a sum of one share for each token, so that a cosine of two can be broken down."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from pellucid.rcmd.encoding import EncodedText
from pellucid.rcmd.settings import PoolingSettings


@dataclass(frozen=True)
class Pooling:
    settings: PoolingSettings = field(default_factory=PoolingSettings)
    weights: Mapping[str, Tensor] = field(default_factory=dict)
    """Of the Dense layers, as `0.weight` and `0.bias` for the first of `settings.layers`."""

    def shares(self, text: EncodedText) -> Tensor:
        """[token, size]. After a Dense layer there is one more row, for what its bias adds."""
        if self.settings == PoolingSettings():
            return text.vectors
        # A long text's vector is the mean of its windows', weighted by their tokens.
        windows, pooled = text.vectors.split([len(window.subwords.ids) for window in text.windows]), []
        for vectors in windows:
            skipped = 0 if self.settings.include_prompt else min(text.prompt_tokens, len(vectors) - 1)
            parts = [_pooled(vectors, mode, skipped) for mode in self.settings.modes]
            pooled.append(torch.cat(parts, dim=1) * len(vectors) / len(text.vectors))
        shares = torch.cat([*pooled, torch.zeros_like(pooled[0][:1])])
        for number, layer in enumerate(self.settings.layers):
            shares = shares / shares.sum(0).norm() if layer == "Normalize" else self._dense(shares, number)
        return shares[:, : self.settings.truncate_dim]

    def _dense(self, shares: Tensor, number: int) -> Tensor:
        """The activation scales each dimension of the sum, and every token's share of it is scaled alike."""
        activation = getattr(nn, self.settings.layers[number])()
        shares = shares @ self.weights[f"{number}.weight"].T
        shares[-1] += self.weights.get(f"{number}.bias", 0)
        total = shares.sum(0)
        at_zero = activation(torch.zeros_like(total))
        shares *= ((activation(total) - at_zero) / total).nan_to_num(0)
        shares[-1] += at_zero
        return shares


def _pooled(vectors: Tensor, mode: str, skipped: int) -> Tensor:
    """Each token's share [token, hidden] of one window's pooled vector. The first `skipped` tokens have none."""
    places = torch.arange(len(vectors))[:, None]
    kept = (places >= skipped).float()
    match mode:
        case "cls":
            return vectors * (places == skipped)
        case "lasttoken":
            return vectors * (places == len(vectors) - 1)
        case "max":
            return vectors * one_hot(vectors[skipped:].argmax(0) + skipped, len(vectors)).T
        case "weightedmean":
            kept = kept * (places + 1)
    return vectors * kept / (kept.sum().sqrt() if mode == "mean_sqrt_len_tokens" else kept.sum())
