"""A paper's part of the report: its main table, and the experiments that are folded away."""

from dataclasses import dataclass, replace

from pellucid.pipeline.claims import Finding
from pellucid.report.layout import PUBLISHED, other_tables
from pellucid.report.papers import aoa, focus, rcmd, selfexplain
from pellucid.report.papers.paper import Paper
from pellucid.report.results import Results
from pellucid.report.tables import Table
from pellucid.report.verdicts import verdict_table

PAPERS = {"selfexplain": selfexplain.PAPER, "rcmd": rcmd.PAPER, "focus": focus.PAPER, "aoa": aoa.PAPER}


@dataclass(frozen=True)
class Fold:
    name: str
    title: str
    about: str
    tables: list[Table]


@dataclass(frozen=True)
class Section:
    paper: Paper
    results: Results
    findings: list[Finding]
    main: Table
    folds: list[Fold]

    @property
    def tables(self) -> list[Table]:
        return [self.main, *(table for fold in self.folds for table in fold.tables)]


def section(results: Results) -> Section:
    name = results.setup.paper
    paper, findings = PAPERS[name], results.findings()
    published = paper.published(results)
    main = paper.main_table(results, published)
    shown = {figure.key for figure in main.figures()}

    verdicts = [verdict_table(name, findings, every_effect=False)] if findings else []
    if any(finding.effects[1:] for finding in findings):
        verdicts.append(verdict_table(name, findings, every_effect=True))
    about = "A claim fails if any of its comparisons does, and holds only if all of them do."
    folds = [Fold("claims", "How each claim was judged", about, verdicts)]
    for task_name, title in {task.name: task.title for task in results.experiment.tasks}.items():
        in_main = any(cell.key in shown for task in results.tasks(task_name) for cell in task.cells())
        tables = [
            replace(table, title=f"{table.title}, in more detail") if table.title == main.title else table
            for table in other_tables(results, task_name, shown, published)
        ]
        folds.append(
            Fold(task_name, f"{title}, in more detail" if in_main else title, paper.experiments[task_name], tables)
        )
    quoted = any(row.mark == PUBLISHED for block in main.blocks for row in block.rows)
    main = replace(main, comparability=paper.compared(results, quoted))
    return Section(paper, results, findings, main, [fold for fold in folds if fold.tables])
