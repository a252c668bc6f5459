"""Settings for focus vectors. Importing them does not import torch."""

from pellucid.training.settings import Count, Settings, Share, Window


class FocusSettings(Settings):
    max_source_tokens: Window = 256
    max_target_tokens: Window = 48


class HighlightSettings(Settings):
    """How many of a source's sentences are highlighted: a share of them, at least one, up to a limit."""

    share: Share = 0.25
    max_sentences: Count = 4

    def count(self, sentences: int) -> int:
        return min(max(int(self.share * sentences + 0.5), 1), self.max_sentences)
