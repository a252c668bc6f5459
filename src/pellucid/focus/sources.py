"""A source as a user gives it: one text, or the passages that a search returned."""

from collections.abc import Iterable, Mapping
from typing import Any

from pellucid.errors import InputError
from pellucid.text.spans import LabelledSpan
from pellucid.text.subwords import require_text

Passages = Iterable[str | Mapping[str, Any]]
BETWEEN = "\n\n"


def join_passages(source: str | None, passages: Passages | None) -> tuple[str, list[LabelledSpan]]:
    """The whole source, and each passage's place in it, labelled with its id. By default, ids count from 1."""
    if passages is None:
        require_text(source, "source")  # type: ignore[arg-type]
        return str(source), []
    if source is not None:
        raise InputError("Give a source or passages, and not both.")
    if isinstance(passages, str | Mapping) or not isinstance(passages, Iterable) or not (listed := list(passages)):
        raise InputError("The passages must be a list of texts, or of objects with an id and a text.")
    spans: list[LabelledSpan] = []
    for number, passage in enumerate(listed, start=1):
        name, text = (
            (passage.get("id", number), passage.get("text")) if isinstance(passage, Mapping) else (number, passage)
        )
        require_text(text, f"text of passage {number}")  # type: ignore[arg-type]
        start = spans[-1].end + len(BETWEEN) if spans else 0
        spans.append(LabelledSpan(str(text), start, start + len(str(text)), str(name)))
    joined = BETWEEN.join(span.text for span in spans)
    require_text(joined, "source that the passages make")
    return joined, spans


def checked_question(question: str | None) -> str:
    if question not in (None, ""):
        require_text(question, "question")
    return (question or "").strip()
