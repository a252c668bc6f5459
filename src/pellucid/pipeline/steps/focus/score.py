"""A system's perplexity, ROUGE and BERTScore; and for the focus vectors, their paired lead over each rival."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.files import read_jsonl
from pellucid.focus.examples import HeldOutExample
from pellucid.focus.measures import perplexity
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.steps.focus.subsets import Subsets
from pellucid.pipeline.steps.focus.systems import SIBLING, TEXT_METRICS, Prediction


def run(
    *,
    dataset: str,
    system: str,
    split: str,
    held_out: Path,
    predictions: Path,
    rivals: list[Path],
    resamples: int,
    data_seed: int,
) -> Outcome:
    """A rival's file is named after it."""
    examples, ours = read_jsonl(held_out, HeldOutExample), read_jsonl(predictions, Prediction)
    others = {path.stem: read_jsonl(path, Prediction) for path in rivals}
    subsets = Subsets(dataset, split, examples, resamples, data_seed)
    scores: list[Score] = []
    for name, rows in subsets.rows.items():
        with_sibling = [n for n in rows if examples[n].sibling_highlights is not None]
        differing = [
            n for n in with_sibling if set(examples[n].sibling_highlights or []) != set(examples[n].highlights)
        ]
        scores += _alone(subsets, name, with_sibling if system == SIBLING else rows, system, ours)
        for rival, theirs in others.items():
            compared = differing if rival == SIBLING else rows
            scores += _paired(subsets, name, compared, f"{system}_against_{rival}", ours, theirs)
    return Outcome(scores)


def _alone(subsets: Subsets, name: str, rows: list[int], system: str, own: list[Prediction]) -> Iterator[Score]:
    if rows:
        yield subsets.scorer(name, rows).score(system, "perplexity", _surprisals(own, rows), perplexity)
    if written := [n for n in rows if own[n].likeness]:
        for metric in TEXT_METRICS:
            yield subsets.scorer(name, written).score(system, metric, _likeness(own, written, metric))


def _paired(
    subsets: Subsets, name: str, rows: list[int], pairing: str, ours: list[Prediction], theirs: list[Prediction]
) -> Iterator[Score]:
    def percent(both: NDArray[np.float64]) -> float:
        return 100 * (perplexity(both[:, 0]) / perplexity(both[:, 1]) - 1)

    if rows:
        scorer, both = subsets.scorer(name, rows), np.stack([_surprisals(own, rows) for own in (ours, theirs)], axis=1)
        yield scorer.score(pairing, "perplexity_minus_rival_in_percent", both, percent)
        yield scorer.score(pairing, "percent_of_rows_won", (1 + np.sign(both[:, 1, 0] - both[:, 0, 0])) / 2)
    if written := [n for n in rows if ours[n].likeness]:
        for metric in ("rouge1", "bertscore"):
            values = [_likeness(own, written, metric) for own in (ours, theirs)]
            yield subsets.scorer(name, written).difference(pairing, f"{metric}_minus_rival", values[0], values[1])


def _surprisals(predictions: list[Prediction], rows: list[int]) -> NDArray[np.float64]:
    return np.array([(predictions[n].surprisal, predictions[n].tokens) for n in rows])


def _likeness(predictions: list[Prediction], rows: list[int], metric: str) -> list[float]:
    return [(predictions[n].likeness or {})[metric] for n in rows]
