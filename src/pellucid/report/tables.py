"""A table as people read it, whether it then becomes HTML, LaTeX, Markdown or CSV."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pellucid.pipeline.captions import Caption


@dataclass(frozen=True)
class Figure:
    value: float
    low: float | None = None
    high: float | None = None
    n: int | None = None
    """None for a published figure."""
    seeds: int | None = None
    sd: float | None = None
    signed: bool = False
    digits: int = 2
    key: tuple[str, ...] = ()
    """Its row in the paper's CSV file."""

    @property
    def text(self) -> str:
        return self._written(self.value, "+" if self.signed else "")

    @property
    def interval(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"[{self._written(self.low)}, {self._written(self.high)}]"

    def _written(self, value: float, sign: str = "") -> str:
        return f"{value:{sign}z.{self.digits}f}".replace("-", "−")


@dataclass(frozen=True)
class Row:
    caption: Caption
    cells: Sequence[Figure | str | None]
    mark: str = ""
    """Says whose the row is, if it is Pellucid's addition, the user's, or a published one."""

    @property
    def title(self) -> str:
        return f"{self.caption.title} [{self.mark}]" if self.mark else self.caption.title


@dataclass(frozen=True)
class Block:
    """Rows under one heading, which may be empty."""

    rows: Sequence[Row]
    caption: Caption = field(default=Caption(""))
    counted: bool = True
    """Whether it ends with a row of `counts`. Otherwise each cell shows its own."""

    @property
    def counts(self) -> list[int | None]:
        """Each column's commonest number of items. A cell with another number shows its own."""
        columns = zip(*(row.cells for row in self.rows), strict=True)
        found = [Counter(cell.n for cell in column if isinstance(cell, Figure) and cell.n) for column in columns]
        return [sizes.most_common(1)[0][0] if sizes and self.counted else None for sizes in found]


@dataclass(frozen=True)
class Table:
    name: str
    """Of its files, and of its place in the page."""
    title: str
    columns: Sequence[Caption]
    blocks: Sequence[Block]
    terms: Sequence[Caption] = ()
    """The metrics and data sets that the title and the columns mention."""
    corner: str = "System"
    """The heading over the rows' titles."""
    footnotes: Sequence[str] = ()
    comparability: str = ""
    """Whether the figures compare with the paper's. The page says so above the table, and an export with it."""

    def figures(self) -> list[Figure]:
        return [cell for block in self.blocks for row in block.rows for cell in row.cells if isinstance(cell, Figure)]

    def definitions(self) -> list[Caption]:
        """Titles that share a definition are listed together."""
        rows = [row.caption for block in self.blocks for row in block.rows]
        titles: dict[str, list[str]] = {}
        for title, about in dict.fromkeys([*self.terms, *self.columns, *rows]):
            titles.setdefault(about, []).append(title)
        return [Caption("; ".join(shared), about) for about, shared in titles.items() if about]

    def note(self) -> str:
        parts = ["Brackets hold 95% intervals."] if any(figure.interval for figure in self.figures()) else []
        if len(seeds := self._seed_counts) == 1:
            (count,) = seeds
            parts.append(
                "Trained systems have one seed." if count == 1 else f"Trained systems are means of {count} seeds."
            )
        elif seeds and any(figure.signed for figure in self.figures()):
            parts.append("A difference uses only the seeds that both systems have.")
        return " ".join([*parts, *self.footnotes])

    def row_remark(self, row: Row) -> str:
        """Its seeds, if its figures all have the same number and the table's do not."""
        seeds = {self._seeds(cell) for cell in row.cells if isinstance(cell, Figure)}
        return seeds.pop() if len(seeds) == 1 else ""

    def remarks(self, row: Row, figure: Figure, usual_count: int | None) -> list[str]:
        """What is true of this cell, and not of its row, its column or the whole table."""
        remarks = [f"n = {figure.n:,}"] if figure.n and figure.n != usual_count else []
        if (seeds := self._seeds(figure)) != self.row_remark(row):
            remarks.append(seeds)
        return remarks if figure.sd is None else [*remarks, f"sd {figure.sd:.2f}"]

    def _seeds(self, figure: Figure) -> str:
        """Empty for a system that is not trained, and where the table's note gives the seeds."""
        if not figure.seeds or len(self._seed_counts) == 1:
            return ""
        return "one seed" if figure.seeds == 1 else f"{figure.seeds} seeds"

    @cached_property
    def _seed_counts(self) -> set[int]:
        return {figure.seeds for figure in self.figures() if figure.seeds}
