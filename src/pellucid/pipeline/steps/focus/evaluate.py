"""Perplexity when steered by each target's own highlights and, as a control, by those of the other target."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from pellucid.files import read_json, read_jsonl, write_json
from pellucid.focus.api import FocusGenerator
from pellucid.focus.evaluate import perplexity, surprisals
from pellucid.focus.examples import HeldOutExample
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.subsets import scored_subsets


def run(
    *,
    dataset: str,
    generator: Path,
    test: Path,
    unsteered: Path,
    resamples: int,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    model, examples = FocusGenerator.load(generator), read_jsonl(test, HeldOutExample)
    swapped = [replace(example, highlights=example.sibling_highlights) for example in examples]
    systems = {
        "focus_vectors": surprisals(model, examples, steered=True),
        "focus_vectors_sibling_highlight": surprisals(model, swapped, steered=True),
    }
    write_json(predictions, {system: rows.tolist() for system, rows in systems.items()})
    before = np.array(read_json(unsteered, list[list[float]]))
    scores = []
    for scorer, subset in scored_subsets(dataset, examples, resamples, data_seed):
        for system, rows in systems.items():
            scores += [
                scorer.score(system, "perplexity", rows[subset], perplexity),
                scorer.difference(system, "perplexity_minus_unsteered", rows[subset], before[subset], perplexity),
            ]
    return Outcome(scores)
