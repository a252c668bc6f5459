"""Li and Roth's TREC questions: `COARSE:fine question`, a line each, in Latin-1."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError
from pellucid.files import read_lines
from pellucid.text.words import plain_form


def read_trec(path: Path, *, fine: bool) -> list[LabelledText]:
    """Questions with one of 6 labels, or of 50. A fine label keeps its prefix: `other` is in several groups."""
    rows = []
    for number, line in enumerate(read_lines(path, "Latin-1"), start=1):
        label, *words = line.split() or [""]
        if ":" not in label or not words:
            raise InputError(f"{path}, line {number}: expected a label such as LOC:city, and then a question.")
        rows.append(LabelledText(" ".join(map(plain_form, words)), label if fine else label.partition(":")[0]))
    return rows
