"""Real deletion in texts of any length. A deletion changes one window, so the other windows' logits are reused."""

from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor

from pellucid.selfexplain.deletion.explained import LIKELIEST, Explained
from pellucid.selfexplain.deletion.measuring import Logits, measure_deletions
from pellucid.selfexplain.results import Phrase
from pellucid.selfexplain.windows import weighted_mean
from pellucid.text.spans import Span
from pellucid.text.windows import Window, shares


def measure_in_windows(
    classify: Logits,
    texts: Sequence[Sequence[Window]],
    logits: Sequence[Tensor],
    phrases: Sequence[Sequence[Span]],
    explained: Explained = LIKELIEST,
) -> list[list[Phrase]]:
    """`logits` has each text's [window, label]. Each phrase lies within a window, and they keep their order."""
    places = [
        (number, next(n for n, window in enumerate(texts[number]) if window.span.overlaps(phrase)), phrase)
        for number, text_phrases in enumerate(phrases)
        for phrase in text_phrases
    ]
    if not places:
        return [[] for _ in phrases]
    means, weights = list(map(weighted_mean, logits, texts)), list(map(shares, texts))
    whole = torch.stack([means[text] for text, _, _ in places])
    share = torch.tensor([[weights[text][window]] for text, window, _ in places])
    others = whole - share * torch.stack([logits[text][window] for text, window, _ in places])
    spans = [texts[text][window].span for text, window, _ in places]
    measured = measure_deletions(
        lambda variants: others + share * classify(variants),
        [span.text for span in spans],
        list(whole),
        [[phrase.moved(-span.start)] for (_, _, phrase), span in zip(places, spans, strict=True)],
        explained,
    )
    found = (phrase.moved(span.start) for (phrase,), span in zip(measured, spans, strict=True))
    return [list(islice(found, len(text_phrases))) for text_phrases in phrases]
