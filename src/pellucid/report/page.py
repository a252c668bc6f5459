"""One self-contained page with each paper's claims, its tables and a few explanations."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pellucid.aoa.results import Answer
from pellucid.display.evidence import Displayable, templates
from pellucid.files import read_json, read_jsonl
from pellucid.focus.results import Attribution, Steering
from pellucid.pipeline.claims import Finding, judge
from pellucid.pipeline.declarations import Cell, Experiment, Task
from pellucid.pipeline.figures import embedded
from pellucid.pipeline.schema import declare
from pellucid.pipeline.tables import Score, read_scores
from pellucid.rcmd.results import Comparison
from pellucid.selfexplain.results import Classification

TEMPLATES = Path(__file__).with_name("templates")
RESULTS: dict[str, Any] = {
    "selfexplain": Classification,
    "rcmd": Comparison,
    "focus": Attribution | Steering,
    "aoa": Answer,
}


@dataclass(frozen=True)
class Table:
    task: Task
    rows: dict[str, dict[str, tuple[Cell, Score]]]
    """By the table's names for the system and the metric."""


@dataclass(frozen=True)
class Section:
    findings: list[tuple[Finding, Cell]]
    tables: list[Table]
    figures: dict[str, str]
    """Each one's address, which holds the image itself, by the name of its file."""
    costs: dict[str, Any]
    examples: list[Displayable]


def run(
    *,
    setups: list[dict[str, Any]],
    tables: list[Path],
    costs: list[Path],
    examples: list[Path],
    figures: list[Path],
    page: Path,
) -> None:
    sections = {}
    for described, scores, cost, shown in zip(setups, map(read_scores, tables), costs, examples, strict=True):
        setup, experiment = declare(described)
        cells = {cell.key: cell for cell in experiment.cells()}
        findings = [finding for claim in experiment.claims for finding in judge(claim, scores)]
        sections[setup.paper] = Section(
            [(finding, cells[finding.score.key]) for finding in findings],
            _tables(experiment, scores),
            {path.stem: embedded(path) for path in figures if path.name.startswith(f"{setup.paper}.")},
            read_json(cost, dict[str, Any]),
            read_jsonl(shown, RESULTS[setup.paper]),
        )
    html = templates(TEMPLATES).get_template("report.html").render(preset=setup.shared.preset, sections=sections)
    page.write_text(html, encoding="utf-8")


def _tables(experiment: Experiment, scores: list[Score]) -> list[Table]:
    """A table for each task that has any rows."""
    by_key, tables = {score.key: score for score in scores}, []
    for task in experiment.tasks:
        rows: dict[str, dict[str, tuple[Cell, Score]]] = defaultdict(dict)
        for cell in task.cells():
            if score := by_key.get(cell.key):
                rows[score.system][score.metric] = cell, score
        tables += [Table(task, rows)] if rows else []
    return tables
