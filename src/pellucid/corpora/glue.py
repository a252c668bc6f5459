"""GLUE's packaging of SST-2, whose training rows are phrases."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.tables import read_table


@dataclass(frozen=True)
class _Row:
    sentence: str
    label: Literal["0", "1"]


def read_glue_sst2(path: Path) -> list[LabelledText]:
    rows = read_table(path, _Row)
    return [LabelledText(row.sentence, "positive" if row.label == "1" else "negative") for row in rows]
