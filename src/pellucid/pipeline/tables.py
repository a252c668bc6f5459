"""A paper's result table."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pellucid.errors import InputError
from pellucid.files import describe, read_text


@dataclass(frozen=True)
class Score:
    """One row. `low` and `high` bound a 95% interval, where one makes sense."""

    dataset: str
    system: str
    metric: str
    value: float
    low: float | None
    high: float | None
    n: int
    seeds: int | None = None
    """How many the value is the mean of: 0 where nothing was trained, and None in a table from before this column."""
    sd: float | None = None
    """The standard deviation between the seeds, if there are several."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.dataset, self.system, self.metric


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def format_scores(scores: Iterable[Score]) -> str:
    def cell(value: object) -> str:
        return f"{value:z.2f}" if isinstance(value, float) else "" if value is None else str(value)

    rows = [[field.name for field in fields(Score)], *(map(cell, astuple(score)) for score in scores)]
    return "".join(",".join(row) + "\n" for row in rows)  # Names are checked to be plain words, so none needs quotes


def parse_scores(text: str, source: str) -> list[Score]:
    rows = [{name: cell or None for name, cell in row.items()} for row in csv.DictReader(text.splitlines())]
    try:
        return TypeAdapter(list[Score]).validate_python(rows)
    except ValidationError as error:
        raise InputError(f"{source} is not a table of results: row {describe(error)}.") from None


def read_scores(path: Path) -> list[Score]:
    return parse_scores(read_text(path), str(path))
