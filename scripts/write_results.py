"""`make results`: redraw the committed report from its tables, and fill the tables of the README and the manual.

In a Markdown page, a table's place lies between `<!-- table NAME -->` and `<!-- end -->`. The names are those of the
report's exports, and `headlines`, `effort` and `news_backbones`.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pellucid.experiments.focus.steps import dial_figure
from pellucid.experiments.params import Params
from pellucid.experiments.selfexplain.steps import audit_figure
from pellucid.pipeline.captions import Caption, listed
from pellucid.pipeline.params import load_params
from pellucid.report import page
from pellucid.report.exports import markdown
from pellucid.report.layout import other_tables
from pellucid.report.results import Results
from pellucid.report.sections import PAPERS, section
from pellucid.report.tables import Block, Figure, Row, Table

REPORTS = Path("reports/cpu")
NEWS_BENCHMARK = Path("reports/benchmarks/news_backbones.csv")
AT_STRENGTH = "focus_vectors_at_"
PAGES = [Path("README.md"), Path("docs/results.md")]


@dataclass(frozen=True)
class Headline:
    """A row of the README's table."""

    title: str
    paper: str
    metric: str
    datasets: list[str]
    baselines: list[str]
    methods: list[str]
    additions: list[str]


FOCUS_SETS = ["personachat", "cnn_dailymail"]
HEADLINES = [
    Headline("Accuracy on SST-2", "selfexplain", "accuracy", ["sst2"], ["bag_of_words", "plain"], ["selfexplain"], []),
    Headline(
        "The same, with the paper's encoder",
        "selfexplain",
        "accuracy",
        ["sst2"],
        ["roberta_plain"],
        ["roberta_selfexplain"],
        [],
    ),
    Headline(
        "Fall in the label's probability without the best phrases, on SST-2",
        "selfexplain",
        "comprehensiveness",
        ["sst2"],
        ["random", "integrated_gradients"],
        ["lil_paper", "lil"],
        ["predicted_deletion"],
    ),
    Headline(
        "Spearman × 100, mean of seven similarity sets",
        "rcmd",
        "spearman",
        ["mean"],
        ["word_overlap", "simcse_avg"],
        ["clrcmd"],
        [],
    ),
    *(
        Headline(
            f"The same, with {encoder}",
            "rcmd",
            "spearman",
            ["mean"],
            [f"{name}_mean_pooling", f"{name}_simcse_avg"],
            [f"{name}_clrcmd"],
            [],
        )
        for name, encoder in [("bert", "the paper's encoder"), ("mpnet", "a stronger sentence encoder")]
    ),
    Headline(
        "Chunk alignment F1, on images and headlines",
        "rcmd",
        "alignment_f1",
        ["ists_images", "ists_headlines"],
        ["word_overlap"],
        ["clrcmd"],
        ["clrcmd_aligner"],
    ),
    Headline(
        "Perplexity on dialogue and news; lower is better",
        "focus",
        "perplexity",
        FOCUS_SETS,
        ["unsteered", "attention_offset"],
        ["focus_vectors"],
        [],
    ),
    Headline(
        "Best sentence is one that people highlighted, on dialogue and news",
        "focus",
        "precision",
        FOCUS_SETS,
        ["word_overlap"],
        ["loo"],
        [],
    ),
    Headline(
        "Cloze accuracy, on named entities and common nouns",
        "aoa",
        "accuracy",
        ["cbt_rebuilt/named_entities", "cbt_rebuilt/common_nouns"],
        ["most_frequent_candidate", "pretrained_alone"],
        ["reranked"],
        ["reranked_with_pretrained"],
    ),
]


def read_results() -> dict[str, Results]:
    """Under the params that the committed tables were made with."""
    setups = load_params(REPORTS / "params.yaml", Params, {"preset": REPORTS.name}).setups()
    return {
        paper: Results.read(setup.as_json(), REPORTS / f"{paper}.csv", REPORTS / f"{paper}.run.json")
        for paper, setup in setups.items()
    }


def headlines(results: dict[str, Results]) -> Table:
    def quoted(row: Headline, system: str) -> str:
        keys, paper = [(dataset, system, row.metric) for dataset in row.datasets], results[row.paper]
        title = next(cell.system.title for cell in paper.experiment.cells() if cell.key in keys)
        return f"{title}: {listed([Figure(paper.scores[key].value, digits=1).text for key in keys])}"

    rows = []
    for row in HEADLINES:
        groups = row.baselines, row.methods, row.additions
        rows.append(Row(Caption(row.title), ["; ".join(quoted(row, system) for system in group) for group in groups]))
    columns = [Caption("Baselines"), Caption("The paper's method"), Caption("Pellucid's addition")]
    return Table("headlines", "On test data, under the cpu preset", columns, [Block(rows)], corner="Measure")


def effort(results: dict[str, Results]) -> Table:
    rows = []
    for name, paper in PAPERS.items():
        jobs = results[name].record.jobs.values()
        machines = listed(sorted({job.hardware for job in jobs}))
        minutes, memory = sum(job.seconds for job in jobs) / 60, max(job.peak_memory_mb for job in jobs) / 1000
        rows.append(Row(Caption(paper.title), [machines, f"{minutes:.0f}", f"{memory:.1f} GB"]))
    columns = [Caption("Machine"), Caption("Minutes of jobs"), Caption("Largest job")]
    return Table("effort", "What each paper took", columns, [Block(rows)], corner="Paper")


def news_backbones() -> Table:
    lines = csv.DictReader(NEWS_BENCHMARK.read_text().splitlines())
    values = {(line["work"], line["system"], line["metric"]): float(line["value"]) for line in lines}
    count = int(values["dev", "data", "rows"])
    backbones = [work for work, system, _ in values if system == "padding"]
    strengths = {system: system.removeprefix(AT_STRENGTH) for _, system, _ in values if system.startswith(AT_STRENGTH)}
    groups = {
        ("precision", "Precision of the best sentence"): {"word_overlap": "Word overlap", "loo": "Leave-one-out"},
        ("rouge1", "ROUGE-1"): {
            "padding": "Padding",
            **{system: f"Focus vectors at strength {strength}" for system, strength in strengths.items()},
            "highlight_copied": "The highlight, copied out",
        },
    }

    def cells(system: str, metric: str, rival: str) -> Iterator[Figure | None]:
        for backbone in backbones:
            yield Figure(values[backbone, system, metric], n=count)
            if system == rival:
                yield None
            else:
                lead = values[backbone, system, f"minus_{rival}"]
                margin = 1.96 * values[backbone, system, "standard_error"]
                yield Figure(lead, lead - margin, lead + margin, n=count, signed=True)

    blocks = []
    for (metric, heading), titles in groups.items():
        rival = next(iter(titles))
        rows = [Row(Caption(title), list(cells(system, metric, rival))) for system, title in titles.items()]
        blocks.append(Block(rows, Caption(heading)))
    columns = [Caption(title) for backbone in backbones for title in (backbone, f"Lead with {backbone}")]
    footnotes = ["A lead is over its group's first row."]
    return Table("news_backbones", "News on each generator: dev data", columns, blocks, footnotes=footnotes)


def filled_pages(results: dict[str, Results]) -> dict[Path, str]:
    tables = [table for paper in PAPERS for table in section(results[paper]).tables]
    tables += [table for task in ("phrases", "tags") for table in other_tables(results["chart_parser"], task)]
    by_name = {table.name: table for table in [*tables, headlines(results), effort(results), news_backbones()]}

    def filled(place: re.Match[str]) -> str:
        return f"<!-- table {place[1]} -->\n{markdown(by_name[place[1]])}<!-- end -->"

    return {
        path: re.sub(r"<!-- table (\S+) -->.*?<!-- end -->", filled, path.read_text(), flags=re.S) for path in PAGES
    }


def render_report(results: dict[str, Results], path: Path) -> None:
    page.run(
        setups=[results[paper].setup.as_json() for paper in PAPERS],
        tables=[REPORTS / f"{paper}.csv" for paper in PAPERS],
        costs=[REPORTS / f"{paper}.run.json" for paper in PAPERS],
        examples=[REPORTS / f"{paper}.examples.jsonl" for paper in PAPERS],
        figures=sorted(REPORTS.glob("*.svg")),
        page=path,
    )


def main() -> None:
    results = read_results()
    for paper, name, step in [("selfexplain", "audit", audit_figure), ("focus", "dial", dial_figure)]:
        step.run(setup=results[paper].setup, table=REPORTS / f"{paper}.csv", figure=REPORTS / f"{paper}.{name}.svg")
    render_report(results, REPORTS / "index.html")
    for path, text in filled_pages(results).items():
        path.write_text(text)


if __name__ == "__main__":
    main()
