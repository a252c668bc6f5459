"""Contributions as a heat map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from torch import Tensor

if TYPE_CHECKING:  # The library does not need matplotlib
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage


def draw_heat_map(axes: "Axes", parts: Tensor, a_tokens: Sequence[str], b_tokens: Sequence[str]) -> "AxesImage":
    """Rows are the first text's tokens. White is nothing, blue adds to the score, and red takes from it."""
    limit = float(parts.abs().max())
    image = axes.imshow(parts.numpy(), cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto", interpolation="none")
    axes.set_yticks(range(len(a_tokens)), a_tokens, parse_math=False)
    axes.set_xticks(range(len(b_tokens)), b_tokens, rotation=60, ha="right", rotation_mode="anchor", parse_math=False)
    return image
