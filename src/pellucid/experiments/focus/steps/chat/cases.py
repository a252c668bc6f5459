"""Make one task's cases from a seeded subset of the held-out questions."""

from pathlib import Path
from random import Random

from pellucid.corpora.examples import seeded_subset
from pellucid.experiments.focus.chat.cases import TESTS, Case
from pellucid.files import read_jsonl, write_jsonl


def run(
    *,
    task: str,
    questions: Path,
    attribution_size: int | None = None,
    steering_size: int | None = None,
    data_seed: int,
    cases: Path,
) -> None:
    """A task is given the one size that it uses."""
    generator = Random(data_seed)
    made = [case for question in read_jsonl(questions, Case) if (case := TESTS[task](question, generator))]
    write_jsonl(cases, seeded_subset(made, attribution_size or steering_size, data_seed))
