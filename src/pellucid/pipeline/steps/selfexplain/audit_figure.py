"""Draw the audit: a row of panels for each data set."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from pellucid.files import read_json
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.outcome import Score
from pellucid.pipeline.records import JobRecord

PANELS = {
    "comprehensiveness": "Comprehensiveness\n(higher is better)",
    "sufficiency": "Sufficiency\n(lower is better)",
    "deletion_spearman": "Spearman × 100 with\nexhaustive deletion",
}
OURS = {"predicted_deletion": "predicted deletion (default)", "verified_deletion": "verified deletion"}


def run(*, audits: list[Path], preset: str, figure: Path) -> None:
    outcomes = [read_json(path, JobRecord).outcome for path in audits]
    with drawn(figure, height=0.7 + 1.9 * len(outcomes)) as drawing:
        grid = drawing.subplots(len(outcomes), len(PANELS) + 1, sharex="col", sharey=True, squeeze=False)
        for row, outcome in zip(grid, outcomes, strict=True):
            rankings = list(dict.fromkeys(score.system for score in outcome.scores))
            for axes, metric in zip(row, PANELS, strict=False):
                axes.axvline(0, color="#9aa3ad", linewidth=0.8)
                for score in outcome.scores:
                    if score.metric == metric:
                        _draw(axes, rankings.index(score.system), score)
            for place, name in enumerate(rankings):
                if name != "random":  # It runs no model
                    _draw(row[-1], place, Score("", name, "", float(outcome.notes[f"{name}_ms"]), None, None, 0))
            row[-1].set_xscale("log")
            row[-1].xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            row[0].set_yticks(range(len(rankings)), [OURS.get(name, name.replace("_", " ")) for name in rankings])
            row[0].set_ylim(len(rankings) - 0.4, -0.9)
            row[0].set_ylabel(f"{outcome.scores[0].dataset}, {outcome.scores[0].n} texts", fontweight="bold")
        for axes, title in zip(grid[0], [*PANELS.values(), "Milliseconds a text\n(without parsing)"], strict=True):
            axes.set_title(title)
        for axes in grid.flat:
            axes.spines[["top", "right"]].set_visible(False)
            axes.margins(x=0.1)
        drawing.supxlabel(
            f"The {preset} preset. The first two panels are falls in the label's probability, in points. "
            "Bars are 95% bootstrap intervals.",
            fontsize=9,
        )


def _draw(axes: Axes, place: int, score: Score) -> None:
    colour, marker = (BLUE, "D") if score.system in OURS else (GREY, "o")
    if score.low is not None and score.high is not None:
        axes.hlines(place, score.low, score.high, color=colour, linewidth=1.2)
    axes.plot(score.value, place, marker, color=colour, markersize=4)
    axes.annotate(
        f"{score.value:z.1f}", (score.value, place), (0, 4), textcoords="offset points", ha="center", fontsize=7
    )
