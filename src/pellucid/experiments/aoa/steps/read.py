"""One reader's log probability of every candidate."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.aoa.nbest import Features
from pellucid.aoa.reader import Reader
from pellucid.corpora.cloze import Question
from pellucid.experiments.aoa.steps.shards import score_shard


def run(*, shard: int, shards: int, trained: Path, questions: Path, scores: Path) -> None:
    reader = Reader.load(trained)

    def score(block: Sequence[Question]) -> list[Features]:
        return [{"reader": output.log_probabilities()} for output in reader.read(block)]

    score_shard(score, questions, shard, shards, scores)
