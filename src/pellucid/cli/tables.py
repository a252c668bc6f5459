"""Tables on the terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pellucid.text.escaping import printable

ANY_WIDTH = 100_000
"""Labels often differ only at their ends, so no cell is cut to fit. The terminal wraps a line that is too long."""


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], names: int = 1) -> None:
    """The first `names` columns hold names, and the others numbers."""
    columns = (Column(Text(title), justify="left" if n < names else "right") for n, title in enumerate(header))
    table = Table(*columns, box=None)
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=ANY_WIDTH).print(table)
    print()
