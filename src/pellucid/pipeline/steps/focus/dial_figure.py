"""Draw adherence against fluency and repetition as the strength rises."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from pellucid.files import read_json
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.outcome import Score
from pellucid.pipeline.records import JobRecord

CURVES = {"focus_vectors": (BLUE, "o", (5, 5)), "attention_offset": ("#b3590a", "s", (5, -11))}
"""Each one's colour and marker, and where its labels go."""


def run(*, dials: list[Path], preset: str, figure: Path) -> None:
    tables = [read_json(path, JobRecord).outcome.scores for path in dials]
    with drawn(figure, height=7) as drawing:
        columns = drawing.subplots(2, len(tables), sharex="col", squeeze=False).T
        for (fluency, repetition), scores in zip(columns, tables, strict=True):
            _draw(fluency, scores, "fluency_perplexity")
            _draw(repetition, scores, "repetition")
            fluency.set(title=f"{scores[0].dataset}, {scores[0].n} rows", yscale="log")
            fluency.set(ylabel="Perplexity of the outputs (lower is more fluent)")
            for formatter in (fluency.yaxis.set_major_formatter, fluency.yaxis.set_minor_formatter):
                formatter(FuncFormatter(lambda value, _: f"{value:g}" if f"{value:g}"[0] in "12357" else ""))
            repetition.set(xlabel="Adherence: percent of outputs nearest to a highlight")
            repetition.set(ylabel="Percent of word pairs that are repeats")
        columns[0][0].legend(frameon=False)
        drawing.supxlabel(f"The {preset} preset. Each point has its strength, and 95% intervals.", fontsize=9)


def _draw(axes: Axes, scores: list[Score], cost: str) -> None:
    points: dict[str, dict[str, Score]] = defaultdict(dict)
    for score in scores:
        points[score.system][score.metric] = score
    for method, (colour, marker, beside) in (CURVES | {"targets": (GREY, "*", (0, 0))}).items():
        own = {name.partition("_at_")[2]: row for name, row in points.items() if name.startswith(method)}
        xs, ys = ([row[metric] for row in own.values()] for metric in ("adherence", cost))
        label = "the data's own targets" if method == "targets" else method.replace("_", " ")
        axes.plot([x.value for x in xs], [y.value for y in ys], marker=marker, color=colour, label=label)
        for strength, x, y in zip(own, xs, ys, strict=True):
            across, up = np.array([[x.low, x.high], [y.low, y.high]], dtype=float)
            axes.plot(across, [y.value] * 2, [x.value] * 2, up, color=colour, alpha=0.2)
            axes.annotate(strength, (x.value, y.value), beside, textcoords="offset points", color=colour)
    axes.spines[["top", "right"]].set_visible(False)
