"""Pang and Lee's subjectivity corpus: a file of sentences for each label, in Windows-1252."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_lines


def read_subj(quotes: Path, plots: Path) -> list[LabelledText]:
    return [
        LabelledText(line.strip(), label)
        for path, label in [(quotes, "subjective"), (plots, "objective")]
        for line in read_lines(path, "Windows-1252")
        if line.strip()
    ]
