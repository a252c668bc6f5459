"""Score the sentences of one shard of the training sources by leave-one-out."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.experiments.focus.steps.highlights import Attributed
from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import FocusExample
from pellucid.focus.leave_one_out import score_for_highlights
from pellucid.models.devices import precision_for
from pellucid.resuming import map_in_blocks

BLOCK_SOURCES = 20


def run(
    *,
    shard: int,
    shards: int,
    base: Path,
    train: Path,
    highlight_size: int | None,
    highlight_mixed_precision: bool,
    memory_mb: float,
    data_seed: int,
    attributed: Path,
) -> None:
    """The targets of one source stay together, since they share its passes of the encoder."""
    sources = [list(rows) for _, rows in groupby(read_jsonl(train, FocusExample), lambda row: row.source)]
    generator = load_generator(base, memory_mb)
    precision = precision_for(generator.backbone.model, mixed=highlight_mixed_precision)

    def attribute(block: Sequence[list[FocusExample]]) -> list[Attributed]:
        examples = [example for rows in block for example in rows]
        with precision():
            scored = score_for_highlights(generator, examples)
        return [Attributed(row.source, row.target, sentences) for row, sentences in zip(examples, scored, strict=True)]

    chosen = seeded_subset(sources, highlight_size, data_seed)
    rows = map_in_blocks(
        attribute, chosen, Attributed, block=BLOCK_SOURCES, description="leave-one-out", shard=shard, shards=shards
    )
    write_jsonl(attributed, rows)
