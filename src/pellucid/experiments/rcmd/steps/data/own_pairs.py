"""Read a user's own scored pairs into dev and test."""

import re
from pathlib import Path

from pellucid.corpora.examples import ScoredPair, hold_out, same_text
from pellucid.corpora.user_files.grid import Row
from pellucid.errors import InputError
from pellucid.files import write_jsonl
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.own_data import own_rows


def run(*, files: list[Path], own_data: OwnData, data_seed: int, dev: Path, test: Path) -> None:
    for path, pairs in zip([dev, test], read_splits(own_data, data_seed), strict=True):
        write_jsonl(path, pairs)


def read_splits(data: OwnData, seed: int) -> list[list[ScoredPair]]:
    """Nothing trains on these. `path` is the test pairs, or the dev pairs if `test` is given, or else both."""

    def read(path: str) -> list[ScoredPair]:
        return list(map(_scored, own_rows(data, Path(path), "a", "b", "score")))

    def either_way(pair: ScoredPair) -> str:
        return " | ".join(sorted(map(same_text, (pair.a, pair.b))))

    if not data.dev and not data.test:
        return [*hold_out(read(data.path), 0.25, seed, text=either_way)[::-1]]
    dev, test = read(data.dev or data.path), read(data.test or data.path)
    tested = set(map(either_way, test))
    return [[pair for pair in dev if either_way(pair) not in tested], test]


def _scored(row: Row) -> ScoredPair:
    """A comma is a decimal one, unless it could mark thousands."""
    if not re.fullmatch(r"[+-]?(\d*\.?\d+|\d+,(?!\d{3}$)\d+|0,\d+)([eE][+-]?\d+)?", row["score"]):
        raise InputError(f"{row.place}: the score {row['score']!r} should be a plain number, such as 3.5.")
    return ScoredPair(row["a"], row["b"], float(row["score"].replace(",", ".")))
