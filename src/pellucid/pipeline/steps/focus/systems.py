"""The steered systems of the table, and what each leaves of its work."""

from dataclasses import dataclass

VECTORS, NO_HIGHLIGHT, SIBLING = "focus_vectors", "vectors_without_highlights", "focus_vectors_sibling_highlight"
SYSTEMS = ("unsteered", "padding", "keywords", "attention_offset", NO_HIGHLIGHT, SIBLING, VECTORS)
TEXT_METRICS = ("rouge1", "rouge2", "rougeL", "bertscore")


@dataclass(frozen=True)
class Prediction:
    surprisal: float
    """Of the target, in nats."""
    tokens: int
    output: str | None = None
    """Only some rows are generated for."""
    likeness: dict[str, float] | None = None
    """Each of `TEXT_METRICS`: the F1 of the output against the target, from 0 to 1."""
