"""A diff as one self-contained page, with a plot for each data set and metric."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from textwrap import shorten

from pellucid.diff.changes import Diff, PaperDiff, Row
from pellucid.diff.text import cells, summary
from pellucid.display.evidence import templates
from pellucid.files import atomic
from pellucid.pipeline.figures import drawn, embedded

TEMPLATES = Path(__file__).with_name("templates")
MARKS = [("#1558b0", "o"), ("#b3590a", "s"), ("#1a7f5a", "D"), ("#8a3ba8", "^"), ("#566170", "v")]


def write_page(path: Path, diff: Diff) -> None:
    sections = []
    for paper in diff.papers:
        groups = defaultdict(list)
        for row in paper.rows:
            groups[row.key[0], row.key[2]].append(row)
        labels = [_label(diff, paper, place) for place in range(len(diff.revisions))]
        sections.append((paper, [(*key, rows, _plot(rows, labels)) for key, rows in groups.items()]))
    template = templates(TEMPLATES).get_template("diff.html")
    with atomic(path) as staged:
        staged.write_text(template.render(diff=diff, sections=sections, cells=cells, summary=summary), encoding="utf-8")


def _label(diff: Diff, paper: PaperDiff, place: int) -> str:
    """A revision's name, with its values of the params that changed."""
    values = ", ".join(f"{key.removeprefix(f'{paper.paper}.')} = {row[place]}" for key, row in paper.params.items())
    return shorten(f"{diff.revisions[place]}: {values}" if values else diff.revisions[place], 60, placeholder=" …")


def _plot(rows: Sequence[Row], labels: Sequence[str]) -> str | None:
    """Each system's change from the first revision. The other revisions lie below one another, in their order."""
    if not (rows := [row for row in rows if any(row.changes)]):
        return None
    count = len(labels) - 1
    with tempfile.TemporaryDirectory() as folder:
        with drawn(
            path := Path(folder, "plot.svg"), 0.75 + 0.2 * count + len(rows) * (0.12 + 0.14 * count), 7
        ) as figure:
            axes = figure.subplots()
            axes.axvline(0, color="#9aa3ad", linewidth=0.8)
            for place, (label, (colour, marker)) in enumerate(zip(labels[1:], cycle(MARKS))):
                shift = 0.75 * ((place + 0.5) / count - 0.5)
                points = [(n + shift, change.interval) for n, row in enumerate(rows) if (change := row.changes[place])]
                for y, (_, low, high) in points:
                    if low is not None and high is not None:
                        axes.hlines(y, low, high, color=colour, linewidth=1.2)
                axes.plot(
                    [x.value for _, x in points],
                    [y for y, _ in points],
                    marker,
                    color=colour,
                    markersize=4,
                    label=label,
                )
            axes.set_yticks(range(len(rows)), [row.key[1] for row in rows])
            axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel=f"Change from {labels[0]}")
            axes.spines[["top", "right"]].set_visible(False)
            figure.legend(loc="outside upper right", frameon=False)
        return embedded(path)
