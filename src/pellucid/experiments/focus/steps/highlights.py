"""Mark each training source's top sentences, in a file that a person can read."""

from dataclasses import dataclass
from pathlib import Path

from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import FocusExample, read_marks, write_marks
from pellucid.focus.settings import HighlightSettings
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import ScoredSpan


@dataclass(frozen=True)
class Attributed:
    source: str
    target: str
    sentences: list[ScoredSpan]
    """Those within the window."""


@dataclass(frozen=True)
class Highlighted:
    target: str
    source: str
    """With its highlights in [[double brackets]]."""
    nats: list[float]
    """Their scores, in the source's order."""


def run(*, attributed: list[Path], highlights: HighlightSettings, highlighted: Path) -> None:
    rows = []
    for row in (row for path in attributed for row in read_jsonl(path, Attributed)):
        scores = [sentence.score for sentence in row.sentences]
        best = [row.sentences[n] for n in highlights.choose(scores, len(split_sentences(row.target)))]
        nats = [round(sentence.score, 2) for sentence in row.sentences if sentence in best]
        rows.append(Highlighted(row.target, write_marks(row.source, [*best]), nats))
    write_jsonl(highlighted, rows)


def read_highlighted(path: Path) -> list[FocusExample]:
    rows = [(row.target, *read_marks(row.source)) for row in read_jsonl(path, Highlighted)]
    return [FocusExample(source, target, [], spans) for target, source, spans in rows]
