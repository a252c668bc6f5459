"""A user's own data set, as params.yaml describes it."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from pellucid.corpora.examples import hold_out, same_text
from pellucid.corpora.user_files.books import books_in
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import read_rows
from pellucid.errors import InputError
from pellucid.training.settings import Settings

T = TypeVar("T")

logger = logging.getLogger(__name__)

HELD_OUT = 0.1

Location = Annotated[str, Field(min_length=1)]


class OwnData(Settings):
    path: Location
    """A table, or a folder of books."""
    dev: Location | None = None
    test: Location | None = None
    """Each of these two that is not given is held out of `path`."""
    columns: dict[str, str] = Field(default_factory=dict)
    """The file's own name for a field, where it differs."""
    sheet: str | None = None

    def files(self) -> list[Path]:
        given = [Path(own) for own in (self.path, self.dev, self.test) if own is not None]
        if missing := [path for path in given if not path.exists()]:
            raise InputError(f"params.yaml names {missing[0]} as own_data, and there is no such file.")
        return [file for path in given for file in (books_in(path) if path.is_dir() else [path])]

    def rows(self, path: Path, *fields: str) -> list[Row]:
        return read_rows(path, Columns(fields, (), self.columns, "`columns: {{{}: NAME}}` in params.yaml"), self.sheet)

    def splits(
        self,
        read: Callable[[Path], Sequence[T]],
        seed: int,
        *,
        text: Callable[[T], str],
        stratum: Callable[[T], str] = lambda _: "",
        scorable: Callable[[T], bool] = lambda _: True,
    ) -> list[list[T]]:
        """Train, dev and test, with no text in two of them. Only `scorable` items are held out."""
        rest, held = list(read(Path(self.path))), {}
        taken: set[str] = set()
        given = [(name, path) for name, path in [("test", self.test), ("dev", self.dev)] if path is not None]
        for name, path in given:
            items = list(filter(scorable, read(Path(path))))
            held[name] = [item for item in items if same_text(text(item)) not in taken]
            taken |= {same_text(text(item)) for item in items}
        if repeats := sum(same_text(text(item)) in taken for item in rest):
            logger.warning("%d items of %s are also held out, and are not trained on.", repeats, self.path)
        for name in ("test", "dev"):
            rest = [item for item in rest if same_text(text(item)) not in taken]
            if name not in held:
                pool = list(filter(scorable, rest))
                share = min(HELD_OUT * len(rest) / max(len(pool), 1), 0.5)
                held[name] = hold_out(pool, share, seed, text=text, stratum=stratum)[1]
                taken |= {same_text(text(item)) for item in held[name]}
            if not held[name]:
                raise InputError(f"{self.path} has too little that can be scored, to hold out a {name} set.")
        return [[item for item in rest if same_text(text(item)) not in taken], held["dev"], held["test"]]


class OwnPairs(OwnData):
    like: Literal["dialogue", "news"] = "news"
    """Whose settings it takes."""
