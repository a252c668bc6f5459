"""A diff for the terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pellucid.diff.changes import Diff, PaperDiff, Row
from pellucid.text.escaping import printable


def lines(diff: Diff) -> Iterator[str]:
    if not diff.papers:
        yield f"No param and no figure of the {diff.preset} preset differs between {' and '.join(diff.revisions)}."
    for paper in diff.papers:
        yield f"{paper.paper} ({diff.preset}): {summary(paper)}"
        yield ""
        if paper.params:
            yield from _aligned([["param", *diff.revisions], *([key, *values] for key, values in paper.params.items())])
        table = [["", "", diff.revisions[0], *(cell for name in diff.revisions[1:] for cell in (name, "change"))]]
        for dataset, rows in groupby(paper.rows, lambda row: row.key[0]):
            table += [[dataset], *([f"  {row.key[1]}", row.key[2], *cells(row)] for row in rows)]
        if paper.rows:
            yield from _aligned(table)
    yield from diff.notes()


def summary(paper: PaperDiff) -> str:
    if paper.maybe_stale:
        return "The params differ, but the table is the same and may be from before that edit. Run `dvc repro`."
    cause = "" if paper.params else " No param differs, so the code, the data or the machine does."
    return f"{len(paper.rows)} of {len(paper.rows) + paper.unchanged} figures differ.{cause}"


def cells(row: Row) -> list[str]:
    """The first revision's value, and then each other's value and change."""
    first, *others = (f"{score.value:.2f}" if score else "-" for score in row.scores)
    return [
        first,
        *(cell for value, change in zip(others, row.changes, strict=True) for cell in (value, str(change or ""))),
    ]


def _aligned(table: Sequence[Sequence[str]]) -> Iterator[str]:
    """A row of one cell is a heading, which takes no part in the columns' widths."""
    rows = [list(map(printable, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*(row for row in rows if len(row) > 1), strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    yield ""
