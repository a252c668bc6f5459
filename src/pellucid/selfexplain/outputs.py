"""The classifier's output for a text, and how the outputs for a long text's windows are combined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from pellucid.selfexplain.phrases import is_known
from pellucid.selfexplain.results import Phrase
from pellucid.selfexplain.windows import weighted_mean
from pellucid.text.spans import Span
from pellucid.text.windows import Window, shares, unknown_in


@dataclass(frozen=True)
class ClassifierOutput:
    """A text's logits, the two vectors that concepts can be retrieved by, and its scored phrases."""

    logits: Tensor
    sentence: Tensor
    words: Tensor
    """The mean of the tokens, at the same depth as the concepts."""
    phrases: list[Phrase]
    """Every phrase, overlapping or not, in the order of `Prepared.phrases`."""
    unknown: Sequence[Span] = ()
    windows: int = 1
    exhaustive: bool = True


def combine(outputs: Sequence[ClassifierOutput], windows: Sequence[Window]) -> ClassifierOutput:
    """Combine the outputs for a text's windows into one output for the whole text.

    A phrase's score is scaled by its window's share, and changes sign if that window prefers another label.

    It is then also scaled by that label's part of the probability against the text's. With two labels, that part is
    1, and this is exactly how a fall in the window's log odds moves the text's.
    """
    if len(windows) == 1 and not windows[0].span.start and not windows[0].subwords.unknown:
        return outputs[0]
    logits, sentence, words = (
        weighted_mean(torch.stack([getattr(output, part) for output in outputs]), windows)
        for part in ("logits", "sentence", "words")
    )
    label, phrases = logits.argmax(), []
    rivals = logits.index_fill(0, label, -torch.inf).softmax(0)
    for output, window, share in zip(outputs, windows, shares(windows), strict=True):
        window_label = output.logits.argmax()
        factor = share if window_label == label else -share * float(rivals[window_label])
        phrases += [
            replace(phrase.moved(window.span.start), score=factor * phrase.score)
            for phrase in output.phrases
            if is_known(phrase, window.subwords.unknown)
        ]
    return ClassifierOutput(logits, sentence, words, phrases, unknown_in(windows), len(windows))
