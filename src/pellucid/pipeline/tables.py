"""A paper's result table on disk."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from pydantic import TypeAdapter

from pellucid.files import read_lines
from pellucid.pipeline.outcome import Score


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_scores(path: Path, scores: Iterable[Score]) -> None:
    rows = ([f"{cell:z.2f}" if isinstance(cell, float) else cell for cell in astuple(score)] for score in scores)
    write_csv(path, [field.name for field in fields(Score)], rows)


def read_scores(path: Path) -> list[Score]:
    rows = [{name: cell or None for name, cell in row.items()} for row in csv.DictReader(read_lines(path))]
    return TypeAdapter(list[Score]).validate_python(rows)
