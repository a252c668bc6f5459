"""Reading a user's own data set. Only the steps that read one import this, and with it the reader of users' files."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pellucid.corpora.examples import hold_out, same_text
from pellucid.corpora.user_files.books import books_in
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import read_rows
from pellucid.errors import InputError
from pellucid.pipeline.datasets import OwnData

T = TypeVar("T")

logger = logging.getLogger(__name__)

HELD_OUT = 0.1


def own_files(data: OwnData) -> list[Path]:
    given = [Path(path) for path in (data.path, data.dev, data.test) if path is not None]
    if missing := [path for path in given if not path.exists()]:
        raise InputError(f"params.yaml names {missing[0]} as own_data, and there is no such file.")
    return [file for path in given for file in (books_in(path) if path.is_dir() else [path])]


def own_rows(data: OwnData, path: Path, *fields: str) -> list[Row]:
    return read_rows(path, Columns(fields, (), data.columns, "`columns: {{{}: NAME}}` in params.yaml"), data.sheet)


def own_splits(
    data: OwnData,
    read: Callable[[Path], Sequence[T]],
    seed: int,
    *,
    text: Callable[[T], str],
    stratum: Callable[[T], str] = lambda _: "",
    scorable: Callable[[T], bool] = lambda _: True,
) -> list[list[T]]:
    """Train, dev and test, with no text in two of them. Only `scorable` items are held out."""
    rest, held = list(read(Path(data.path))), {}
    taken: set[str] = set()
    given = [(name, path) for name, path in [("test", data.test), ("dev", data.dev)] if path is not None]
    for name, path in given:
        items = list(filter(scorable, read(Path(path))))
        held[name] = [item for item in items if same_text(text(item)) not in taken]
        taken |= {same_text(text(item)) for item in items}
    if repeats := sum(same_text(text(item)) in taken for item in rest):
        logger.warning("%d items of %s are also held out, and are not trained on.", repeats, data.path)
    for name in ("test", "dev"):
        rest = [item for item in rest if same_text(text(item)) not in taken]
        if name not in held:
            pool = list(filter(scorable, rest))
            share = min(HELD_OUT * len(rest) / max(len(pool), 1), 0.5)
            held[name] = hold_out(pool, share, seed, text=text, stratum=stratum)[1]
            taken |= {same_text(text(item)) for item in held[name]}
        if not held[name]:
            raise InputError(f"{data.path} has too little that can be scored, to hold out a {name} set.")
    return [[item for item in rest if same_text(text(item)) not in taken], held["dev"], held["test"]]
