"""Draw adherence, fluency and repetition as the strength rises: a row of panels for each data set."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter

from pellucid.experiments.focus.systems import STEERED, VECTORS, FocusSetup, Systems
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.tables import Score, read_scores

CURVES = {VECTORS: (BLUE, "o"), "attention_offset": ("#b3590a", "s")}
PANELS = {
    "adherence": "Adherence: percent of outputs\nnearest to a highlight",
    "fluency_perplexity": "Perplexity of the outputs\n(lower is more fluent)",
    "repetition": "Percent of word pairs\nthat are repeats",
}


def run(*, setup: FocusSetup, table: Path, figure: Path) -> None:
    rows, datasets = read_scores(table), setup.params.datasets
    with drawn(figure, height=1.1 + 2.3 * len(datasets)) as drawing:
        grid = drawing.subplots(len(datasets), len(PANELS), sharex=True, squeeze=False)
        for row, dataset in zip(grid, datasets, strict=True):
            systems = Systems(setup, dataset)
            for axes, metric in zip(row, PANELS, strict=True):
                scores = {
                    score.system: score for score in rows if (score.dataset, score.metric) == (systems.label, metric)
                }
                _draw(axes, systems, scores)
            row[0].set_ylabel(f"{setup.caption(dataset).title}, {scores['targets'].n} rows", fontweight="bold")
            row[1].set_yscale("log")
            for formatter in (row[1].yaxis.set_major_formatter, row[1].yaxis.set_minor_formatter):
                # Every tick has a label while the axis spans little, and fewer do as it spans more powers of ten.
                formatter(LogFormatter(minor_thresholds=(2, 0.7)))
        for top, bottom, title in zip(grid[0], grid[-1], PANELS.values(), strict=True):
            top.set_title(title)
            bottom.set_xlabel("Strength")
        drawing.legend(*grid[0][0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
        drawing.supxlabel(f"The {setup.shared.preset} preset. Bands are 95% intervals.", fontsize=9)


def _draw(axes: Axes, systems: Systems, scores: Mapping[str, Score]) -> None:
    for method, curve in systems.dial().items():
        (colour, marker), strengths = CURVES[method], sorted(curve)
        points = [scores[curve[strength].system.name] for strength in strengths]
        values, low, high = np.array([[point.value, point.low, point.high] for point in points], dtype=float).T
        axes.plot(strengths, values, marker=marker, markersize=4, color=colour, label=STEERED[method][1])
        axes.fill_between(strengths, low, high, color=colour, alpha=0.12, linewidth=0)
    targets = systems.targets().system
    axes.axhline(scores[targets.name].value, color=GREY, linestyle="--", linewidth=1, label=targets.title)
    axes.spines[["top", "right"]].set_visible(False)
