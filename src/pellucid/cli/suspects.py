"""The training rows whose labels may be wrong, on the terminal and as a spreadsheet."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pellucid.corpora.user_files.grid import Row
from pellucid.files import atomic
from pellucid.text.escaping import printable, spreadsheet_cell
from pellucid.training.trained import Trained

MOST_PRINTED = 10
COLUMNS = ["text", "label", "probability", "suggested", "suggested_probability"]


def show_suspects(rows: Sequence[Row], file: Path | None, trained: Trained[Any]) -> None:
    suspects = trained.suspect_labels
    if file is not None:
        with atomic(file) as staged, staged.open("w", encoding="utf-8-sig", errors="replace", newline="") as opened:
            cells = ([rows[row.index].place, *(getattr(row, name) for name in COLUMNS)] for row in suspects)
            writer = csv.writer(opened, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows(map(spreadsheet_cell, line) for line in [["place", *COLUMNS], *cells])
    if not suspects:
        return
    print("Labels that are most likely wrong, by cross-validation with the frozen encoder")
    for row in suspects[:MOST_PRINTED]:
        print(printable(f"  {rows[row.index].place}: {row.label}, but it reads like {row.suggested}"))
        print(printable(f"    {row.text[:110]}{'…' * (len(row.text) > 110)}"))
    where = f"{file} has them all" if file else "--suspects FILE writes them all"
    print(printable(f"It would give another label to {len(suspects)} of the {len(rows)} rows. {where}."), end="\n\n")
