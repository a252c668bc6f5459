"""Settings for focus vectors. Importing them does not import torch."""

from collections.abc import Sequence
from typing import Literal

from pydantic import field_validator

from pellucid.training.settings import Count, Settings, Share, Window

SteeringMethod = Literal["focus_vectors", "adaptive_offset", "attention_offset", "padding"]

MEMORY_MB = 256
"""For one batch of inference, beyond the model. On a CPU, larger batches are no faster."""


class GenerationSettings(Settings):
    max_source_tokens: Window = 512
    """The prompt counts too."""
    max_target_tokens: Window = 128
    prompt: str = ""
    """Put before every source, such as `summarize:`. It is never ablated or highlighted."""
    beams: Count | None = None
    """None is the model's own number. A chat model always writes greedily."""


class FocusSettings(GenerationSettings):
    """Adds what only a chat model reads."""

    system_prompt: str = ""
    template: str = ""
    """A chat model's message, with {source} and {question} in it. By default, a blank line parts the two."""

    @field_validator("template")
    @classmethod
    def _has_the_source_once(cls, template: str) -> str:
        if template and template.count("{source}") != 1:
            raise ValueError("it should have {source} once")
        return template


class HighlightSettings(Settings):
    """Which of a source's sentences are highlighted: its best, and more up to a share of them and a limit."""

    share: Share = 0.25
    max_sentences: Count = 4
    min_nats: float | None = 1.0
    """What any but the best must score. Weaker ones would teach the vectors that a highlight means little."""
    per_target_sentence: bool = False
    """Whether `max_sentences` is for each sentence of the target, and not for the whole."""

    def choose(self, scores: Sequence[float], target_sentences: int = 1) -> list[int]:
        """The places of the sentences to highlight, best first."""
        most = self.max_sentences * (target_sentences if self.per_target_sentence else 1)
        count = min(max(int(self.share * len(scores) + 0.5), 1), most)
        best = sorted(range(len(scores)), key=lambda place: -scores[place])[:count]
        return best[:1] + [place for place in best[1:] if self.min_nats is None or scores[place] >= self.min_nats]
