"""What the formats share: which columns are wanted, and rows of cells under a header."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from textwrap import shorten

from pellucid.errors import InputError
from pellucid.text.subwords import require_text

logger = logging.getLogger(__name__)

HEADER_WITHIN = 50
"""Titles and notes may stand above the header, in fewer rows than this."""

UNCALCULATED = "\0"
"""Stands for a formula whose value is not in the file."""

Cells = tuple[int, Sequence[str]]
"""A row's number in its file, and its cells."""

OtherColumn = tuple[str, int]
"""A column that is not read: its name, which may be empty, and how many columns before it have the same."""


@dataclass(frozen=True)
class Row:
    place: str
    """Such as `tickets.csv, line 12`."""
    cells: Mapping[str, str]
    """The cells by field name, without surrounding spaces. A field that is empty is left out."""
    others: Mapping[OtherColumn, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.cells[name]

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.place}: {error}" if self.place else str(error)) from None


@dataclass(frozen=True)
class Columns:
    required: Sequence[str]
    optional: Sequence[str] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    """The file's own name for a field, where it differs. A column that is named must be there."""
    how_to_name: str = "--{}-column"
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """An optional field that can take the place of a required one, by the name of that one."""

    def __post_init__(self) -> None:
        fields = [*self.required, *self.optional]
        if unknown := [name for name in self.names if name not in fields]:
            raise InputError(
                f"There is no field {unknown[0]!r} to name a column for. Choose from: {', '.join(fields)}."
            )
        if len({plain_name(self.names.get(field_name, field_name)) for field_name in fields}) < len(fields):
            raise InputError(f"Two of {', '.join(fields)} would be read from the same column. Name one for each.")

    def is_header(self, row: Sequence[str], above: Sequence[str], below: Sequence[str]) -> bool:
        """Decide whether `row` is the header. Its neighbours help, as a title or data may hold the names too."""
        width = filled(row)
        if self.find(row) is None or 1 < width <= filled(above):
            return False
        return width > 1 or filled(below) < 2 or self.find(below) is None

    def find(self, header: Sequence[str]) -> dict[str, int] | None:
        """Each field's column, if this row has all that are needed."""
        found = self.present(header)
        return found if found.keys() >= set(self.names) and not self.lacking(found) else None

    def lacking(self, fields: Container[str | None]) -> list[str]:
        return [name for name in self.required if name not in fields and self.stand_ins.get(name) not in fields]

    def present(self, header: Sequence[str]) -> dict[str, int]:
        keys = list(map(plain_name, header))
        wanted = {
            field_name: plain_name(self.names.get(field_name, field_name))
            for field_name in (*self.required, *self.optional)
        }
        return {field_name: keys.index(key) for field_name, key in wanted.items() if key in keys}

    def not_found(self, name: str, candidates: Sequence[Sequence[str]], kind: str = "columns") -> InputError:
        """The likeliest header is the first of the rows that have most of the wanted names, and then most cells."""
        if not candidates:
            return InputError(f"{name} is empty.")
        needed = {field_name: self.names.get(field_name, field_name) for field_name in (*self.required, *self.names)}

        def missing(row: Sequence[str]) -> list[str]:
            return [
                field_name for field_name, column in needed.items() if plain_name(column) not in map(plain_name, row)
            ]

        lacking = [row for row in candidates if missing(row)]
        header = min(lacking, key=lambda row: (len(missing(row)), -filled(row)), default=None)
        if header is None:
            return InputError(f"{name} has no header above its data.")
        field_name, present = missing(header)[0], ", ".join(repr(cell.strip()[:30]) for cell in header if cell.strip())
        return InputError(
            f"{name} has no column {needed[field_name]!r}. Its {kind} seem to be: {shorten(present, 200)}. "
            f"Name the right one with {self.how_to_name.format(field_name)}."
        )

    def row(self, place: str, cells: Mapping[str, str], others: Iterable[tuple[str, str]] = ()) -> Row:
        """`others` has the name and the cell of each other column."""
        if UNCALCULATED in cells.values():
            raise InputError(f"{place} has a formula that was never calculated. Open the file and save it again.")
        seen: Counter[str] = Counter()
        kept = {}
        for name, cell in others:
            kept[name, seen[name]] = cell.replace(UNCALCULATED, "")
            seen[name] += 1
        return Row(place, {name: value for name, cell in cells.items() if (value := cell.strip())}, kept)

    def check(self, row: Row) -> None:
        if empty := self.lacking(row.cells):
            raise InputError(f"{self.names.get(empty[0], empty[0])} is empty.")
        for field_name, cell in row.cells.items():
            require_text(cell, f"cell under {self.names.get(field_name, field_name)}")


def plain_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).replace("\ufeff", "").casefold().split())


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_blank(cells: Sequence[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def rows_under(header: Cells, body: Iterable[Cells], columns: Columns, name: str, unit: str) -> list[Row]:
    """`unit` is what the file calls a row."""
    number, names = header
    found, keys = columns.find(names) or {}, list(map(plain_name, names))
    if twice := [names[place] for place in found.values() if keys.count(keys[place]) > 1]:
        raise InputError(f"{name}, {unit} {number}: two columns are named {twice[0].strip()!r}. Rename one.")
    rows = []
    for number, cells in body:
        if len(found) + len(keys) > 2 and list(map(plain_name, cells)) == keys:
            logger.warning("%s, %s %d repeats the header, and was skipped.", name, unit, number)
        elif not is_blank(cells):
            picked = {field_name: cells[place] if place < len(cells) else "" for field_name, place in found.items()}
            named = enumerate(zip_longest(map(str.strip, names), cells, fillvalue=""))
            others = (column for place, column in named if place not in found.values())
            rows.append(columns.row(f"{name}, {unit} {number}", picked, others))
    return rows


def note_skipped(count: int, name: str, unit: str) -> None:
    if count:
        logger.warning("%s: skipped %d %s%s above the header.", name, count, unit, "s" * (count > 1))
