"""Attribute the held-out targets by each method, and count the highlights that lie past the window."""

from pathlib import Path

from pellucid.experiments.focus.steps.held_out import precision, read_contexts
from pellucid.experiments.focus.steps.loading import load_generator
from pellucid.files import write_jsonl
from pellucid.focus.attribution import AttributionMethod, attributions
from pellucid.focus.evaluate import read_sentences
from pellucid.pipeline.predictions import Prediction, Predictions, timed


def run(
    *,
    base: Path,
    held_out: Path,
    methods: list[AttributionMethod],
    attribution_contexts: int | None,
    memory_mb: float,
    data_seed: int,
    predictions: Path,
) -> None:
    generator, examples = load_generator(base, memory_mb), read_contexts(held_out, attribution_contexts, data_seed)

    def attribute(method: AttributionMethod) -> Predictions:
        return precision(method, examples, attributions(generator, list(examples.values()), method))

    def cut_off() -> Predictions:
        rows = []
        for item, example in examples.items():
            read = zip(example.sentences, read_sentences(generator, example), strict=True)
            kept = sum(within and sentence in example.highlights for sentence, within in read)
            given = len(set(example.highlights)) + example.lost_highlights
            losses = {"percent_of_rows_losing_some": kept < given, "percent_of_rows_losing_all": given > kept == 0}
            rows.append(Prediction(item, measures={metric: float(lost) for metric, lost in losses.items()}))
        return Predictions("cut_off", rows)

    write_jsonl(predictions, [*(timed(attribute, method) for method in methods), timed(cut_off)])
