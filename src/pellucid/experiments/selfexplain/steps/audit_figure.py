"""Draw the audit: a row of panels for each data set."""

from pathlib import Path

from matplotlib.axes import Axes

from pellucid.experiments.selfexplain.experiment import declare
from pellucid.experiments.selfexplain.systems import SelfExplainSetup
from pellucid.pipeline.declarations import System
from pellucid.pipeline.figures import BLUE, GREY, drawn
from pellucid.pipeline.tables import Score, read_scores

PANELS = {
    "comprehensiveness": "Comprehensiveness\n(higher is better)",
    "sufficiency": "Sufficiency\n(lower is better)",
    "deletion_spearman": "Spearman × 100 with\nexhaustive deletion",
    "encoder_passes": "Encoder passes\nfor each text",
}
MARKS = {"addition": (BLUE, "D"), "user": ("#b3590a", "s")}


def run(*, setup: SelfExplainSetup, table: Path, figure: Path) -> None:
    audits = [task for task in declare(setup).tasks if task.name == "audit"]
    scores = {score.key: score for score in read_scores(table)}
    with drawn(figure, height=0.7 + sum(0.28 * len(task.entries) for task in audits)) as drawing:
        if not audits:  # DVC expects the file
            drawing.suptitle("No rankings were tested, since selfexplain.audited is empty.")
            return
        grid = drawing.subplots(len(audits), len(PANELS), sharex="col", sharey=True, squeeze=False)
        for row, task in zip(grid, audits, strict=True):
            for axes in row:
                axes.axvline(0, color="#9aa3ad", linewidth=0.8)
            for place, entry in enumerate(task.entries):
                for axes, metric in zip(row, PANELS, strict=True):
                    if score := scores.get((task.dataset, entry.system.name, metric)):
                        _draw(axes, place, entry.system, score)
            row[0].set_yticks(range(len(task.entries)), [entry.system.title for entry in task.entries])
            row[0].set_ylim(len(task.entries) - 0.4, -0.9)
            count = scores[task.dataset, "random", "comprehensiveness"].n
            row[0].set_ylabel(f"{task.data.title}, {count} texts", fontweight="bold")
        for axes, title in zip(grid[0], PANELS.values(), strict=True):
            axes.set_title(title)
        for axes in grid.flat:
            axes.spines[["top", "right"]].set_visible(False)
            axes.margins(x=0.1)
        drawing.supxlabel(
            f"The {setup.shared.preset} preset. The first two panels are falls in the label's probability, in points. "
            "Bars are 95% intervals.\nBlue diamonds are Pellucid's additions.",
            fontsize=9,
        )


def _draw(axes: Axes, place: int, system: System, score: Score) -> None:
    colour, marker = MARKS.get(system.role, (GREY, "o"))
    if score.low is not None and score.high is not None:
        axes.hlines(place, score.low, score.high, color=colour, linewidth=1.2)
    axes.plot(score.value, place, marker, color=colour, markersize=4)
    axes.annotate(
        f"{score.value:z.1f}", (score.value, place), (0, 4), textcoords="offset points", ha="center", fontsize=7
    )
