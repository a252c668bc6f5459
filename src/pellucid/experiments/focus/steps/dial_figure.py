"""Draw adherence against fluency and repetition as the strength rises."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from pellucid.experiments.focus.systems import STEERED, VECTORS, FocusSetup, Systems
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.tables import Score, read_scores

CURVES = {VECTORS: (BLUE, "o", (5, 5)), "attention_offset": ("#b3590a", "s", (5, -11))}
"""Each one's colour and marker, and where its labels go."""


def run(*, setup: FocusSetup, table: Path, figure: Path) -> None:
    rows, preset = read_scores(table), setup.shared.preset
    with drawn(figure, height=7) as drawing:
        columns = drawing.subplots(2, len(setup.params.datasets), sharex="col", squeeze=False).T
        for (fluency, repetition), dataset in zip(columns, setup.params.datasets, strict=True):
            systems = Systems(setup, dataset)
            scores = {(score.system, score.metric): score for score in rows if score.dataset == systems.label}
            _draw(fluency, systems, scores, "fluency_perplexity")
            _draw(repetition, systems, scores, "repetition")
            fluency.set(title=f"{systems.label}, {scores['targets', 'adherence'].n} rows", yscale="log")
            fluency.set(ylabel="Perplexity of the outputs (lower is more fluent)")
            for formatter in (fluency.yaxis.set_major_formatter, fluency.yaxis.set_minor_formatter):
                formatter(FuncFormatter(lambda value, _: f"{value:g}" if f"{value:g}"[0] in "12357" else ""))
            repetition.set(xlabel="Adherence: percent of outputs nearest to a highlight")
            repetition.set(ylabel="Percent of word pairs that are repeats")
        columns[0][0].legend(frameon=False)
        drawing.supxlabel(f"The {preset} preset. Each point has its strength, and 95% intervals.", fontsize=9)


def _draw(axes: Axes, systems: Systems, scores: dict[tuple[str, str], Score], cost: str) -> None:
    curves = [
        (STEERED[method][1], CURVES[method], {f"{strength:g}": entry for strength, entry in curve.items()})
        for method, curve in systems.dial().items()
    ]
    curves.append((systems.targets().system.title, (GREY, "*", (0, 0)), {"": systems.targets()}))
    for label, (colour, marker, beside), points in curves:
        xs, ys = ([scores[entry.system.name, metric] for entry in points.values()] for metric in ("adherence", cost))
        axes.plot([x.value for x in xs], [y.value for y in ys], marker=marker, color=colour, label=label)
        for strength, x, y in zip(points, xs, ys, strict=True):
            across, up = np.array([[x.low, x.high], [y.low, y.high]], dtype=float)
            axes.plot(across, [y.value] * 2, [x.value] * 2, up, color=colour, alpha=0.2)
            axes.annotate(strength, (x.value, y.value), beside, textcoords="offset points", color=colour)
    axes.spines[["top", "right"]].set_visible(False)
