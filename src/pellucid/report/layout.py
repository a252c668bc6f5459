"""Arranging a run's figures in tables: the one that a paper asks for, and others that hold all the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pellucid.pipeline.captions import Caption, in_sentence
from pellucid.pipeline.declarations import Cell, Metric, Task
from pellucid.pipeline.tables import Score
from pellucid.report.results import Results
from pellucid.report.tables import Block, Figure, Row, Table

Scored = Sequence[tuple[Cell, Score]]

MOST_COLUMNS = 6
"""Tasks share a table if it then has no more than this."""
MARKS = {"addition": "Pellucid’s addition", "user": "yours"}
PUBLISHED = "published"
DIRECTIONS = {"higher": " Higher is better.", "lower": " Lower is better.", "neither": ""}


@dataclass(frozen=True)
class Published:
    """A row of figures from a paper, or from its authors."""

    system: str
    """The row of ours that it stands under."""
    caption: Caption
    """Its title may have a place for that of our row."""
    values: Mapping[tuple[str, str], float]
    """By our table's names for the data set and the metric."""
    digits: int = 1


def plain_figures(results: Results, tasks: Sequence[Task], systems: Sequence[str] | None = None) -> Scored:
    """Those that are no comparison with a rival. With `systems`, those of these in this order, and then the user's."""
    scored = [(cell, score) for task in tasks for cell, score in results.figures(task) if not cell.rival]
    if systems is None:
        return scored
    order = dict.fromkeys([*systems, *(cell.system.name for cell, _ in scored if cell.system.role == "user")])
    return [(cell, score) for name in order for cell, score in scored if cell.system.name == name]


def tabulate(
    name: str, title: str, scored: Scored, tasks: Sequence[Task], published: Sequence[Published] = ()
) -> Table:
    """A row for each system, and a column for each measure of each of the `tasks`, in their order."""
    measures = {score.metric: cell for cell, score in sorted(scored, key=lambda pair: _place_of_column(pair[0]))}
    present = {(score.dataset, score.metric) for _, score in scored}
    columns = {
        (task.dataset, metric): task for task in tasks for metric in measures if (task.dataset, metric) in present
    }
    used = list(dict.fromkeys(columns.values()))
    if len(used) == 1:
        headings = [_measure(measures[metric]) for _, metric in columns]
        title = f"{title}: {used[0].data.title}"
    elif len(measures) == 1:
        headings = [task.data for task in columns.values()]
        title = f"{title}: {in_sentence(next(iter(measures.values())).title)}"
        title += ", on dev" if all(task.dev for task in used) else ""
        title += f", on {used[0].subset.replace('_', ' ')}" if all(task.subset for task in used) else ""
    else:
        headings = [
            Caption(f"{task.data.title}: {in_sentence(measures[metric].title)}")
            for (_, metric), task in columns.items()
        ]

    by_system: dict[str, dict[tuple[str, str], tuple[Cell, Score]]] = defaultdict(dict)
    for cell, score in scored:
        by_system[score.system][score.dataset, score.metric] = cell, score
    rows = []
    for system, found in by_system.items():
        (first, _), *_ = found.values()
        rows.append(_row(first, [_figure(*found[column]) if column in found else None for column in columns]))
        for source in published:
            if source.system == system and source.values.keys() & found.keys():
                values = map(source.values.get, columns)
                cells = [None if value is None else Figure(value, digits=source.digits) for value in values]
                caption = source.caption._replace(title=source.caption.title.format(first.system.title))
                rows.append(Row(caption, cells, PUBLISHED))
    terms = [caption for cell in measures.values() for caption in (metric_caption(cell.metric), _measure(cell))]
    return Table(name, title, headings, [Block(rows)], [*terms, *(task.data for task in used)])


def other_tables(
    results: Results, task_name: str, shown: Collection[tuple[str, ...]] = (), published: Sequence[Published] = ()
) -> Iterator[Table]:
    """As few tables as can hold every figure of the tasks of this name, less those that are already `shown`."""
    groups: dict[str, list[tuple[Cell, Score]]] = defaultdict(list)
    for task in results.tasks(task_name):
        for cell, score in results.figures(task):
            kind = {"dev": task.dev, "subset": task.subset, "against": cell.rival and cell.rival.row}
            if cell.key not in shown:
                groups[".".join([results.setup.paper, task_name, *filter(kind.get, kind)])].append((cell, score))

    for name, scored in groups.items():
        datasets, metrics = {score.dataset for _, score in scored}, {score.metric for _, score in scored}
        parts: dict[str, list[tuple[Cell, Score]]] = defaultdict(list)
        for cell, score in scored:
            if len(datasets) * len(metrics) <= MOST_COLUMNS or 1 in (len(datasets), len(metrics)):
                parts[name].append((cell, score))
            else:
                part = score.metric if len(datasets) > len(metrics) else score.dataset.replace("/", ".")
                parts[f"{name}.{part}"].append((cell, score))
        for part, figures in parts.items():
            task, keys = figures[0][0].task, {cell.key for cell, _ in figures}
            sources = [source for source in published if any((d, source.system, m) in keys for d, m in source.values)]
            title = (
                f"{task.title}, in pairs" if all(cell.rival and cell.rival.row for cell, _ in figures) else task.title
            )
            yield tabulate(part, title, _with_context(results, figures, shown), results.tasks(task_name), sources)


def _with_context(results: Results, figures: Scored, shown: Collection[tuple[str, ...]]) -> Scored:
    """In a table of one task, a row repeats its figures from the main table. A gap would read as a missing one."""
    tasks, keys = {cell.task for cell, _ in figures}, {cell.key for cell, _ in figures}
    if len(tasks) > 1:
        return figures
    rows = {score.system for _, score in figures}
    everything = results.figures(tasks.pop())
    return [
        (cell, score) for cell, score in everything if cell.key in keys or (cell.key in shown and score.system in rows)
    ]


def metric_caption(metric: Metric) -> Caption:
    return Caption(metric.title, metric.definition + DIRECTIONS[metric.direction])


def _place_of_column(cell: Cell) -> tuple[int, bool]:
    """Each metric comes before the comparisons that are made on it."""
    return cell.task.metrics.index(cell.metric), cell.rival is not None


def _measure(cell: Cell) -> Caption:
    return Caption(cell.title, cell.rival.contrast.definition) if cell.rival else metric_caption(cell.metric)


def _row(cell: Cell, figures: Sequence[Figure | None]) -> Row:
    if cell.rival and cell.rival.row and cell.other:
        title = f"{cell.system.title} against {in_sentence(cell.other.title)}"
        return Row(Caption(title, f"The rival: {cell.other.about}"), figures)
    return Row(Caption(cell.system.title, cell.system.about), figures, MARKS.get(cell.system.role, ""))


def _figure(cell: Cell, score: Score) -> Figure:
    signed = cell.rival is not None and cell.rival.contrast.signed
    return Figure(score.value, score.low, score.high, score.n, score.seeds, score.sd, signed, key=score.key)
