"""Settings for focus vectors. Importing them does not import torch."""

from collections.abc import Sequence
from typing import Literal

from pellucid.training.settings import Count, Settings, Share, Window

SteeringMethod = Literal["focus_vectors", "attention_offset", "padding"]

MEMORY_MB = 256
"""For one batch of inference, beyond the model. On a CPU, larger batches are no faster."""


class FocusSettings(Settings):
    max_source_tokens: Window = 512
    """The prompt counts too."""
    max_target_tokens: Window = 128
    prompt: str = ""
    """Put before every source, such as `summarize:`. It is never ablated or highlighted."""
    beams: Count | None = None
    """None is the model's own number."""


class HighlightSettings(Settings):
    """Which of a source's sentences are highlighted: its best, and more up to a share of them and a limit."""

    share: Share = 0.25
    max_sentences: Count = 4
    min_nats: float | None = 1.0
    """What any but the best must score. Weaker ones would teach the vectors that a highlight means little."""

    def choose(self, scores: Sequence[float]) -> list[int]:
        """The places of the sentences to highlight, best first."""
        count = min(max(int(self.share * len(scores) + 0.5), 1), self.max_sentences)
        best = sorted(range(len(scores)), key=lambda place: -scores[place])[:count]
        return best[:1] + [place for place in best[1:] if self.min_nats is None or scores[place] >= self.min_nats]
