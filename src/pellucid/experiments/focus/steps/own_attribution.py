"""Run a user's attribution: `function(source, target, sentences)` gives a score for each sentence."""

from pathlib import Path

from pellucid.display.progress import track
from pellucid.experiments.focus.steps.held_out import precision, read_contexts
from pellucid.files import write_jsonl
from pellucid.pipeline.own_functions import OwnFunction
from pellucid.pipeline.own_systems import OwnSystem


def run(
    *,
    system: str,
    own_system: OwnSystem,
    base: list[Path],
    held_out: Path,
    attribution_contexts: int | None,
    data_seed: int,
    predictions: Path,
) -> None:
    model = None
    if base:
        from pellucid.focus.api import FocusGenerator  # Torch is slow to import, and a function may not need it

        model = FocusGenerator.load(base[0])
    function = OwnFunction(system, own_system, "source, target, sentences", data_seed, model)
    examples = read_contexts(held_out, attribution_contexts, data_seed)
    scores = [
        function.numbers(item, len(row.sentences), "sentence", row.source, row.target, list(row.sentences))
        for item, row in track(list(examples.items()), "attributing")
    ]
    write_jsonl(predictions, [precision(system, examples, scores)])
