"""One self-contained page with each paper's table and a few explanations."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pellucid.aoa.results import Answer
from pellucid.display.evidence import Displayable, templates
from pellucid.files import read_json, read_jsonl
from pellucid.focus.results import Attribution, Steering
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
class Section:
    scores: dict[str, dict[str, dict[str, Score]]]
    """By data set, system and metric."""
    costs: dict[str, Any]
    examples: list[Displayable]


def run(
    *, preset: str, papers: list[str], tables: list[Path], costs: list[Path], examples: list[Path], page: Path
) -> None:
    sections = {}
    for paper, table, cost, shown in zip(papers, tables, costs, examples, strict=True):
        scores: dict[str, dict[str, dict[str, Score]]] = defaultdict(lambda: defaultdict(dict))
        for score in read_scores(table):
            scores[score.dataset][score.system][score.metric] = score
        sections[paper] = Section(scores, read_json(cost, dict[str, Any]), read_jsonl(shown, RESULTS[paper]))
    html = templates(TEMPLATES).get_template("report.html").render(preset=preset, sections=sections)
    page.write_text(html, encoding="utf-8")
