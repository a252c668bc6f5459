"""Attribute without a model. These baselines see the whole source, however long."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pellucid.experiments.focus.steps.held_out import precision, read_contexts
from pellucid.files import write_jsonl
from pellucid.focus.baselines import overlap_scores
from pellucid.focus.examples import FocusExample
from pellucid.pipeline.predictions import timed

METHODS: dict[str, Callable[[FocusExample], ArrayLike]] = {
    "random": lambda example: np.zeros(len(example.sentences)),  # A tie among all
    "first_sentence": lambda example: -np.arange(len(example.sentences)),
    "last_sentence": lambda example: np.arange(len(example.sentences)),
    "word_overlap": lambda example: overlap_scores(example, example.target),
}


def run(*, held_out: Path, attribution_contexts: int | None, data_seed: int, predictions: Path) -> None:
    examples = read_contexts(held_out, attribution_contexts, data_seed)
    scored = (timed(precision, name, examples, map(method, examples.values())) for name, method in METHODS.items())
    write_jsonl(predictions, scored)
