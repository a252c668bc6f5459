"""The sample's questions, each on its own passage and on the one before it."""

from dataclasses import dataclass
from pathlib import Path

from pellucid.corpora.tables import read_table
from pellucid.experiments.focus.chat.cases import make_case
from pellucid.experiments.focus.steps.chat.splits import write_splits
from pellucid.pipeline.outcome import Splits, only
from pellucid.text.spans import Span


@dataclass(frozen=True)
class _Row:
    passage: str
    question: str
    answer: str


def run(*, files: list[Path], questions: Splits) -> None:
    rows, cases = read_table(only(files, "questions.tsv"), _Row), []
    for number, row in enumerate(rows):
        start = row.passage.index(row.answer)
        support = [(1, Span(row.answer, start, start + len(row.answer)))]
        cases.append(make_case(str(number), [rows[number - 1].passage, row.passage], row.question, row.answer, support))
    write_splits(cases, questions)
