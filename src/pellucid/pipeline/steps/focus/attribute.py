"""Score the sentences of one shard of the training sources by leave-one-out."""

from itertools import groupby
from math import isfinite
from pathlib import Path

from pellucid.corpora.examples import seeded_subset
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.evaluate import attributions
from pellucid.focus.examples import FocusExample
from pellucid.pipeline.steps.focus.highlights import Attributed
from pellucid.pipeline.steps.focus.loading import load_generator
from pellucid.training.devices import precision_for


def run(
    *,
    shard: int,
    base: Path,
    train: Path,
    highlight_size: int | None,
    highlight_shards: int,
    highlight_mixed_precision: bool,
    memory_mb: float,
    data_seed: int,
    attributed: Path,
) -> None:
    """The targets of one source stay together, since they share its passes of the encoder."""
    sources = [list(rows) for _, rows in groupby(read_jsonl(train, FocusExample), lambda row: row.source)]
    chosen = seeded_subset(sources, highlight_size, data_seed)
    start, end = (len(chosen) * n // highlight_shards for n in (shard, shard + 1))
    examples = [example for rows in chosen[start:end] for example in rows]
    generator, rows = load_generator(base, memory_mb), []
    with precision_for(generator.backbone.model, mixed=highlight_mixed_precision)():
        scored = attributions(generator, examples, "loo")
    for example, scores in zip(examples, scored, strict=True):
        read = [own.scored(score) for own, score in zip(example.sentences, scores, strict=True) if isfinite(score)]
        rows.append(Attributed(example.source, example.target, read))
    write_jsonl(attributed, rows)
