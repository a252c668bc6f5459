"""The reader's accuracy."""

from collections.abc import Sequence
from statistics import fmean

from pellucid.aoa.reader import Reader
from pellucid.corpora.cloze import Question


def reader_accuracy(reader: Reader, questions: Sequence[Question]) -> float:
    """The percentage of questions whose likeliest candidate is the answer."""
    answers = [next(iter(reading.log_probabilities)) for reading in reader.read(questions)]
    return 100 * fmean(answer == question.answer for answer, question in zip(answers, questions, strict=True))
