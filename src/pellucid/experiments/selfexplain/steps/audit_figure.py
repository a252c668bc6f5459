"""Draw the audit: a row of panels for each data set."""

from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from pellucid.experiments.selfexplain.experiment import declare
from pellucid.experiments.selfexplain.systems import SelfExplainSetup
from pellucid.pipeline.declarations import System
from pellucid.pipeline.estimates import Interval
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.scoring import PredictionFiles
from pellucid.pipeline.tables import read_scores

PANELS = {
    "comprehensiveness": "Comprehensiveness\n(higher is better)",
    "sufficiency": "Sufficiency\n(lower is better)",
    "deletion_spearman": "Spearman × 100 with\nexhaustive deletion",
}
MARKS = {"addition": (BLUE, "D"), "user": ("#b3590a", "s")}


def run(*, setup: SelfExplainSetup, table: Path, figure: Path) -> None:
    audits = [task for task in declare(setup).tasks if task.name == "audit"]
    scores, store = {score.key: score for score in read_scores(table)}, PredictionFiles()
    with drawn(figure, height=0.7 + sum(0.28 * len(task.entries) for task in audits)) as drawing:
        if not audits:  # DVC expects the file
            drawing.suptitle("No rankings were tested, since selfexplain.audited is empty.")
            return
        grid = drawing.subplots(len(audits), len(PANELS) + 1, sharex="col", sharey=True, squeeze=False)
        for row, task in zip(grid, audits, strict=True):
            for axes in row[:-1]:
                axes.axvline(0, color="#9aa3ad", linewidth=0.8)
            for place, entry in enumerate(task.entries):
                for axes, metric in zip(row, PANELS, strict=False):
                    if score := scores.get((task.dataset, entry.system.name, metric)):
                        _draw(axes, place, entry.system, Interval(score.value, score.low, score.high))
                runs = [store.of(entry, seed) for seed in entry.system.seeds]
                if runs[0].totals["encoder_passes"]:
                    milliseconds = 1000 * fmean((found.seconds or 0) / len(found.rows) for found in runs)
                    _draw(row[-1], place, entry.system, Interval(milliseconds, None, None))
            row[-1].set_xscale("log")
            row[-1].xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
            row[0].set_yticks(range(len(task.entries)), [entry.system.title for entry in task.entries])
            row[0].set_ylim(len(task.entries) - 0.4, -0.9)
            row[0].set_ylabel(f"{task.dataset}, {len(runs[0].rows)} texts", fontweight="bold")
        for axes, title in zip(grid[0], [*PANELS.values(), "Milliseconds a text\n(without parsing)"], strict=True):
            axes.set_title(title)
        for axes in grid.flat:
            axes.spines[["top", "right"]].set_visible(False)
            axes.margins(x=0.1)
        drawing.supxlabel(
            f"The {setup.shared.preset} preset. The first two panels are falls in the label's probability, in points. "
            "Bars are 95% intervals.",
            fontsize=9,
        )


def _draw(axes: Axes, place: int, system: System, score: Interval) -> None:
    colour, marker = MARKS.get(system.role, (GREY, "o"))
    if score.low is not None and score.high is not None:
        axes.hlines(place, score.low, score.high, color=colour, linewidth=1.2)
    axes.plot(score.value, place, marker, color=colour, markersize=4)
    axes.annotate(
        f"{score.value:z.1f}", (score.value, place), (0, 4), textcoords="offset points", ha="center", fontsize=7
    )
