"""Read a similarity benchmark's dev and test pairs."""

import re
from pathlib import Path

from pellucid.corpora.examples import ScoredPair, hold_out, same_text
from pellucid.corpora.sts import read_semeval, read_sick, read_stsb
from pellucid.corpora.tables import read_table
from pellucid.corpora.user_files.grid import Row
from pellucid.errors import InputError
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import matching, only
from pellucid.pipeline.own_data import OwnData


def run(
    *, dataset: str, files: list[Path], data_seed: int, dev: Path, test: Path, own_data: OwnData | None = None
) -> None:
    splits = read_splits(dataset, files) if own_data is None else own_splits(own_data, data_seed)
    for path, pairs in zip([dev, test], splits, strict=True):
        write_jsonl(path, pairs)


def own_splits(own: OwnData, seed: int) -> list[list[ScoredPair]]:
    """Nothing trains on these. `path` is the test pairs, or the dev pairs if `test` is given, or else both."""

    def read(path: str) -> list[ScoredPair]:
        return list(map(_scored, own.rows(Path(path), "a", "b", "score")))

    def either_way(pair: ScoredPair) -> str:
        return " | ".join(sorted(map(same_text, (pair.a, pair.b))))

    if not own.dev and not own.test:
        return [*hold_out(read(own.path), 0.25, seed, text=either_way)[::-1]]
    dev, test = read(own.dev or own.path), read(own.test or own.path)
    tested = set(map(either_way, test))
    return [[pair for pair in dev if either_way(pair) not in tested], test]


def _scored(row: Row) -> ScoredPair:
    """A comma is a decimal one, unless it could mark thousands."""
    if not re.fullmatch(r"[+-]?(\d*\.?\d+|\d+,(?!\d{3}$)\d+|0,\d+)([eE][+-]?\d+)?", row["score"]):
        raise InputError(f"{row.place}: the score {row['score']!r} should be a plain number, such as 3.5.")
    return ScoredPair(row["a"], row["b"], float(row["score"].replace(",", ".")))


def read_splits(dataset: str, files: list[Path]) -> list[list[ScoredPair]]:
    match dataset:
        case "sample_similarity":
            return [read_table(only(files, f"{split}.tsv"), ScoredPair) for split in ("dev", "test")]
        case "stsb":
            return [read_stsb(only(files, f"sts-{split}.csv")) for split in ("dev", "test")]
        case "sick_r":
            return [read_sick(only(files, f"SICK_{split}.txt")) for split in ("trial", "test_annotated")]
    return [[], read_semeval(matching(files, "*.gs.*"))]
