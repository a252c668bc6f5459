"""A user's own data set, as params.yaml describes it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from pellucid.corpora.books import books_in
from pellucid.corpora.examples import hold_out
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import read_rows
from pellucid.errors import InputError
from pellucid.training.settings import Settings

T = TypeVar("T")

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
        share: float = 0.1,
    ) -> list[list[T]]:
        """Train, dev and test. No text that is held out is trained on."""
        rest, held = list(read(Path(self.path))), {}
        for name, path in [("test", self.test), ("dev", self.dev)]:
            if path is None:
                rest, held[name] = hold_out(rest, share, seed, text=text, stratum=stratum)
            else:
                held[name] = list(read(Path(path)))
            texts = set(map(text, held[name]))
            rest = [item for item in rest if text(item) not in texts]
            if not rest or not held[name]:
                raise InputError(f"{self.path} has too little to train on once a {name} set is held out.")
        return [rest, held["dev"], held["test"]]


class OwnPairs(OwnData):
    like: Literal["dialogue", "news"] = "news"
    """Whose settings it takes."""
