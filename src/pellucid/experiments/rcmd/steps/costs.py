"""Measure and draw the batch similarity's memory and time, and inference time by sentence length."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator

from pellucid.experiments.rcmd.metrics import megabytes
from pellucid.experiments.rcmd.steps.loading import load_scorer
from pellucid.files import write_jsonl
from pellucid.pipeline.captions import backbone_title
from pellucid.pipeline.figures import drawn
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Predictions
from pellucid.rcmd.contrastive import dense_similarity, sparse_similarity
from pellucid.rcmd.costs import best_milliseconds, inference_milliseconds, peak_megabytes, training_step
from pellucid.rcmd.settings import CostSettings, TransportSettings

FORMS = {"dense": dense_similarity, "sparse": sparse_similarity}

Curves = dict[str, dict[int, float]]


def run(
    *,
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    costs: CostSettings,
    preset: str,
    figure: Path,
    predictions: Path,
) -> Outcome:
    memory: Curves = {form: {} for form in FORMS}
    training: Curves = {form: {} for form in FORMS}
    for form, similarity in FORMS.items():
        for size in sorted(costs.batch_sizes):
            step = training_step(similarity, size, costs.tokens, costs.hidden_size)
            memory[form][size], training[form][size] = peak_megabytes(step), best_milliseconds(step, costs.repeats)
    scorer = load_scorer([], backbone, max_tokens, transport)
    inference: Curves = {}
    for length in sorted(costs.lengths):
        for part, milliseconds in inference_milliseconds(scorer, length, costs.repeats).items():
            inference.setdefault(part, {})[length] = milliseconds

    with drawn(figure, height=3.8) as drawing:
        panels = drawing.subplots(1, 3)
        _draw(panels[0], memory, "Batch similarity: megabytes\nbeyond its inputs", "Batch size")
        _draw(panels[1], training, "Batch similarity: milliseconds,\nforward and backward", "Batch size")
        _draw(panels[2], inference, "Inference: milliseconds a pair for\nthe encoder, and each plan after it", "Tokens")
        drawing.supxlabel(
            f"The {preset} preset. A batch meets twice as many sentences, of {costs.tokens} tokens and "
            f"{costs.hidden_size} dimensions.\nInference is with {backbone_title(backbone)}. All axes are logarithmic.",
            fontsize=9,
        )
    totals = {form: {megabytes(size).name: value for size, value in curve.items()} for form, curve in memory.items()}
    seconds = {form: sum(curve.values()) / 1000 for form, curve in training.items()}
    write_jsonl(predictions, (Predictions(form, [], totals[form], seconds[form]) for form in FORMS))
    return Outcome(
        notes={
            f"{name}_ms_at_{size}": round(value, 2)
            for name, curve in (training | inference).items()
            for size, value in curve.items()
        },
    )


def _draw(axes: Axes, curves: Curves, title: str, along: str) -> None:
    for (name, curve), marker in zip(curves.items(), "osD^vx", strict=False):
        axes.plot(list(curve), list(curve.values()), marker=marker, markersize=4, label=name.replace("_", " "))
    axes.set(xscale="log", yscale="log", title=title, xlabel=along, xticks=list(curve))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, fontsize=8, ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.2), columnspacing=1)
