"""One reader's log probability of every candidate."""

from pathlib import Path

from pellucid.aoa.reader import Reader
from pellucid.corpora.cloze import read_questions
from pellucid.files import write_jsonl


def run(*, trained: Path, questions: Path, scores: Path) -> None:
    readings = Reader.load(trained).read(read_questions(questions))
    write_jsonl(scores, ({"reader": reading.log_probabilities()} for reading in readings))
