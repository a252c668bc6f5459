"""Sharing a corpus's questions out among the splits."""

from collections.abc import Sequence

from pellucid.experiments.focus.chat.cases import Case
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Splits


def write_splits(cases: Sequence[Case], questions: Splits) -> None:
    """In the corpus's order, a third of the groups are trained on, a sixth are dev, and the second half are test."""
    groups = list(dict.fromkeys(case.group for case in cases))
    first, second = len(groups) // 3, len(groups) // 2
    for path, kept in zip(questions, map(set, (groups[:first], groups[first:second], groups[second:])), strict=True):
        write_jsonl(path, [case for case in cases if case.group in kept])
