"""Attribute and steer a few of the sample's dialogues, for the report."""

from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.personachat import Turn
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.api import FocusGenerator
from pellucid.focus.examples import dialogue_example, write_marks
from pellucid.pipeline.outcome import only

CONTEXTS_SHOWN = 2


def run(*, generator: Path, files: list[Path], utterances: int, data_seed: int, examples: Path) -> None:
    model = FocusGenerator.load(generator)
    rows = [dialogue_example(turn, utterances) for turn in read_jsonl(only(files, "test.jsonl"), Turn)]
    pairs = seeded_subset(list(zip(rows[::2], rows[1::2], strict=True)), CONTEXTS_SHOWN, data_seed)
    attributed = [model.attribute(row.source, row.target, row.sentences) for row, _ in pairs]
    steered = [model.steer(write_marks(row.source, row.highlights)) for pair in pairs for row in pair]
    write_jsonl(examples, [*attributed, *steered])
