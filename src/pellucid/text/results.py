"""What the result of every verb has in common."""

from dataclasses import dataclass

from pellucid.text.spans import Span


@dataclass(frozen=True, kw_only=True)
class Result:
    warning: str | None = None
    """Says so if the model can read little of the text."""
    method: str
    model: str
    unknown: list[Span]
    """What the model read as its unknown token."""
    unread: list[Span]
    """What lay past the model's window."""
