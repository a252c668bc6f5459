"""Score the sentences of one shard of the training sources by leave-one-out."""

from collections.abc import Sequence
from itertools import groupby
from math import isfinite
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.attribution import attributions
from pellucid.focus.examples import FocusExample
from pellucid.models.devices import precision_for
from pellucid.pipeline.steps.focus.highlights import Attributed
from pellucid.pipeline.steps.focus.loading import load_generator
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
        examples, rows = [example for own in block for example in own], []
        with precision():
            scored = attributions(generator, examples, "loo")
        for example, scores in zip(examples, scored, strict=True):
            read = [own.scored(score) for own, score in zip(example.sentences, scores, strict=True) if isfinite(score)]
            rows.append(Attributed(example.source, example.target, read))
        return rows

    chosen = seeded_subset(sources, highlight_size, data_seed)
    rows = map_in_blocks(
        attribute, chosen, Attributed, block=BLOCK_SOURCES, description="leave-one-out", shard=shard, shards=shards
    )
    write_jsonl(attributed, rows)
