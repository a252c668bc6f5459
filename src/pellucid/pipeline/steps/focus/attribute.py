"""Score every sentence of the training sources by leave-one-out."""

from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.display.progress import track
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import FocusExample


def run(*, base: Path, train: Path, highlight_size: int | None, data_seed: int, attributions: Path) -> None:
    generator = FocusGenerator.load(base)
    examples = seeded_subset(read_jsonl(train, FocusExample), highlight_size, data_seed)
    write_jsonl(
        attributions,
        (generator.attribute(row.source, row.target, row.sentences) for row in track(examples, "leave-one-out")),
    )
