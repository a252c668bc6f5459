"""Settings for focus vectors. Importing them does not import torch."""

from typing import Literal

from pellucid.training.settings import Count, Settings, Share, Window

AttributionMethod = Literal["loo", "attention", "gradient_norm", "gradient_x_input"]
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
    """How many of a source's sentences are highlighted: a share of them, at least one, up to a limit."""

    share: Share = 0.25
    max_sentences: Count = 4

    def count(self, sentences: int) -> int:
        return min(max(int(self.share * sentences + 0.5), 1), self.max_sentences)
