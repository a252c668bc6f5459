"""Finding the phrases worth deleting in a very long window, where a pass for each would take hours."""

from collections.abc import Callable, Sequence

from pellucid.selfexplain.results import Phrase
from pellucid.text.spans import Span

WHOLE_TOKENS = 512
"""In an input of up to this many tokens, every phrase is deleted."""
MOST_PHRASES = 256
KEPT, PARTS = 8, 4


def narrow(measure: Callable[[list[Span]], list[Phrase]], text: str, phrases: Sequence[Span]) -> list[Span]:
    """Delete long stretches, divide those that matter most, and repeat until they hold few enough phrases."""
    stretches, parts = [sorted(phrases, key=lambda phrase: phrase.start)], KEPT * PARTS
    while sum(map(len, stretches)) > MOST_PHRASES:
        stretches = [
            stretch[part * len(stretch) // parts : (part + 1) * len(stretch) // parts]
            for stretch in stretches
            for part in range(parts)
        ]
        deleted = measure([Span.of(text, group[0].start, max(span.end for span in group)) for group in stretches])
        ranked = sorted(zip(deleted, stretches, strict=True), key=lambda pair: -abs(pair[0].score))
        stretches, parts = [stretch for _, stretch in ranked[:KEPT]], PARTS
    return [phrase for stretch in stretches for phrase in stretch]
