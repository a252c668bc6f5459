"""An attention offset that sets itself, from the share of attention that the highlight has without it.

A fixed offset is too weak for one sentence among fifty, and too strong for one of two.
"""

import math

WANTED_SHARE = 0.9
"""Of the attention on the source, at a strength of 1."""


def adaptive_offsets(share: float, strength: float) -> tuple[float, float]:
    """What to add to the highlight's logits, and to those of the rest of the source.

    Attention moves within the source, whose total stays the same. The model then attends as much as before to the
    question and to its own words, which keeps it fluent. `strength` multiplies the rise in the share's log odds.
    """
    share = min(max(share, 1e-4), 1 - 1e-4)
    rise = strength * max(math.log(WANTED_SHARE / (1 - WANTED_SHARE)) - math.log(share / (1 - share)), 1)
    highlight = -math.log(share + (1 - share) * math.exp(-rise))
    return highlight, highlight - rise
