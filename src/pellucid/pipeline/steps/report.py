"""One self-contained page with each paper's claims, its tables and a few explanations."""

from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pellucid.aoa.results import Answer
from pellucid.display.evidence import Displayable, templates
from pellucid.files import read_json, read_jsonl
from pellucid.focus.results import Attribution, Steering
from pellucid.pipeline.claims import CLAIMS, Finding, judge
from pellucid.pipeline.outcome import Score
from pellucid.pipeline.tables import read_scores
from pellucid.rcmd.results import Comparison
from pellucid.selfexplain.results import Classification

TEMPLATES = Path(__file__).with_name("report_templates")
RESULTS: dict[str, Any] = {
    "selfexplain": Classification,
    "rcmd": Comparison,
    "focus": Attribution | Steering,
    "aoa": Answer,
}


@dataclass(frozen=True)
class Table:
    dataset: str
    rows: dict[str, dict[str, Score]]
    """By system and metric."""


@dataclass(frozen=True)
class Section:
    findings: list[Finding]
    tables: list[Table]
    figures: dict[str, str]
    """Each one's address, which holds the image itself, by the name of its file."""
    costs: dict[str, Any]
    examples: list[Displayable]


def run(
    *,
    preset: str,
    papers: list[str],
    tables: list[Path],
    costs: list[Path],
    examples: list[Path],
    figures: list[Path],
    page: Path,
) -> None:
    sections = {
        paper: Section(
            [finding for claim in CLAIMS[paper] for finding in judge(claim, scores)],
            split_table(scores),
            {path.stem: _embedded(path) for path in figures if path.name.startswith(f"{paper}.")},
            read_json(cost, dict[str, Any]),
            read_jsonl(shown, RESULTS[paper]),
        )
        for paper, scores, cost, shown in zip(papers, map(read_scores, tables), costs, examples, strict=True)
    }
    html = templates(TEMPLATES).get_template("report.html").render(preset=preset, sections=sections)
    page.write_text(html, encoding="utf-8")


def split_table(scores: list[Score]) -> list[Table]:
    """A table for each experiment and data set. An experiment's systems have the same first metric."""
    rows: dict[tuple[str, str], dict[str, Score]] = defaultdict(dict)
    for score in scores:
        rows[score.dataset, score.system][score.metric] = score
    experiments: dict[str, dict[str, Table]] = defaultdict(dict)
    for (dataset, system), row in rows.items():
        experiments[next(iter(row))].setdefault(dataset, Table(dataset, {})).rows[system] = row
    return [table for tables in experiments.values() for table in tables.values()]


def _embedded(figure: Path) -> str:
    return f"data:image/svg+xml;base64,{b64encode(figure.read_bytes()).decode()}"
