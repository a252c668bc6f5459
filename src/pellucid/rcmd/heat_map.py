"""Contributions as a heat map."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from torch import Tensor

if TYPE_CHECKING:  # The library does not need matplotlib
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage

NO_PARTNER = " *"
_HATCHED = {"facecolor": "none", "edgecolor": "#b3590a", "hatch": "///", "linewidth": 0}


def draw_heat_map(
    axes: "Axes",
    parts: Tensor,
    a_tokens: Sequence[str],
    b_tokens: Sequence[str],
    a_unmatched: Collection[int] = (),
    b_unmatched: Collection[int] = (),
) -> "AxesImage":
    """Rows are the first text's tokens. White is nothing, blue adds to the score, and red takes from it.

    Every token sends its mass somewhere, so those of words with no partner are hatched, lest that pass for a link.
    """
    limit = float(parts.abs().max())
    image = axes.imshow(parts.numpy(), cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto", interpolation="none")
    rows, columns = (
        [token + NO_PARTNER if place in unmatched else token for place, token in enumerate(tokens)]
        for tokens, unmatched in [(a_tokens, a_unmatched), (b_tokens, b_unmatched)]
    )
    axes.set_yticks(range(len(rows)), rows, parse_math=False)
    axes.set_xticks(range(len(columns)), columns, rotation=60, ha="right", rotation_mode="anchor", parse_math=False)
    for place in sorted(a_unmatched):
        axes.axhspan(place - 0.5, place + 0.5, **_HATCHED)  # type: ignore[arg-type]
    for place in sorted(b_unmatched):
        axes.axvspan(place - 0.5, place + 0.5, **_HATCHED)  # type: ignore[arg-type]
    return image
