"""The held-out examples that a step works on, and how an attribution of them is measured."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pellucid.corpora.examples import seeded_subset
from pellucid.files import read_jsonl
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.measures import top_1_hit
from pellucid.pipeline.predictions import Prediction, Predictions


def read_contexts(path: Path, contexts: int | None, seed: int) -> dict[int, HeldOutExample]:
    """All the rows of a seeded subset of the sources, by item."""
    examples = read_jsonl(path, HeldOutExample)
    chosen = set(seeded_subset(sorted({example.context for example in examples}), contexts, seed))
    return {item: example for item, example in enumerate(examples) if example.context in chosen}


def precision(key: str, examples: Mapping[int, HeldOutExample], scores: Iterable[ArrayLike]) -> Predictions:
    """From each example's score for each of its sentences."""
    rows = []
    for (item, example), given in zip(examples.items(), scores, strict=True):
        scored = np.asarray(given, dtype=np.float64)
        measures = {"precision": top_1_hit(scored, example)}
        if set(example.sentences[: example.persona]) & set(example.highlights):
            measures["persona_precision"] = top_1_hit(scored[: example.persona], example)
        best = (example.sentences[place].text for place in np.flatnonzero(scored == scored.max()))
        rows.append(Prediction(item, " | ".join(best), measures))
    return Predictions(key, rows)
