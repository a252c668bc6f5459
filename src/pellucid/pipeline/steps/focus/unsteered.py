"""Perplexity of the fine-tuned generator, which knows nothing of highlights."""

from pathlib import Path

from pellucid.files import read_jsonl, write_json
from pellucid.focus.api import FocusGenerator
from pellucid.focus.evaluate import perplexity, surprisals
from pellucid.focus.examples import HeldOutExample
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.focus.subsets import scored_subsets


def run(*, dataset: str, base: Path, test: Path, resamples: int, data_seed: int, predictions: Path) -> Outcome:
    examples = read_jsonl(test, HeldOutExample)
    rows = surprisals(FocusGenerator.load(base), examples, steered=False)
    write_json(predictions, rows.tolist())
    return Outcome(
        [
            scorer.score("unsteered", "perplexity", rows[subset], perplexity)
            for scorer, subset in scored_subsets(dataset, examples, resamples, data_seed)
        ]
    )
