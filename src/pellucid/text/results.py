"""What the result of every verb has in common."""

from dataclasses import dataclass
from typing import Literal

from pellucid.text.spans import Span

Precision = Literal["exact", "fast"]


@dataclass(frozen=True, kw_only=True)
class Result:
    warning: str | None = None
    """Says so if the model can read little of the text."""
    method: str
    model: str
    precision: Precision = "exact"
    """The one that the model really ran at."""
    unknown: list[Span]
    """What the model read as its unknown token."""
    unread: list[Span]
    """What lay past the model's window."""
