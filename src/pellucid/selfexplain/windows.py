"""The rule for a long text: its logits are the mean of its windows', weighted by their numbers of tokens."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from pellucid.models.batching import map_by_length
from pellucid.text.subwords import Subwords
from pellucid.text.windows import Window, shares

BatchLogits = Callable[[Sequence[Subwords]], Tensor]


def window_logits(classify: BatchLogits, texts: Sequence[Sequence[Window]], *, padding: bool) -> list[Tensor]:
    """Return each text's logits [window, label], on the CPU. A window that several texts share is read once."""
    distinct = {window.span.text: window.subwords for windows in texts for window in windows}
    rows = map_by_length(
        lambda batch: list(classify(batch).cpu()),
        list(distinct.values()),
        lambda subwords: len(subwords.ids),
        "labelling",
        padding=padding,
    )
    logits = dict(zip(distinct, rows, strict=True))
    return [torch.stack([logits[window.span.text] for window in windows]) for windows in texts]


def weighted_mean(rows: Tensor, windows: Sequence[Window]) -> Tensor:
    """Average `rows`, which has one row for each window, weighting each by its window's share of the tokens."""
    return rows[0] if len(windows) == 1 else torch.tensor(shares(windows)) @ rows


def mean_logits(classify: BatchLogits, texts: Sequence[Sequence[Window]], *, padding: bool) -> Tensor:
    """Return the logits [text, label], where each text's are the weighted mean of its windows' logits."""
    return torch.stack(list(map(weighted_mean, window_logits(classify, texts, padding=padding), texts)))
