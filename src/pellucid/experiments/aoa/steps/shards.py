"""One shard of a split's questions, through one model."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pellucid.aoa.nbest import Features
from pellucid.corpora.cloze import Question, read_questions
from pellucid.files import write_jsonl
from pellucid.resuming import map_in_blocks

BLOCK_QUESTIONS = 250


def score_shard(
    score: Callable[[Sequence[Question]], list[Features]], questions: Path, shard: int, shards: int, scores: Path
) -> None:
    asked = read_questions(questions)
    rows = map_in_blocks(
        score, asked, Features, block=BLOCK_QUESTIONS, description="scoring", shard=shard, shards=shards
    )
    write_jsonl(scores, rows)
