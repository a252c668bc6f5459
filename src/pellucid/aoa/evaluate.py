"""The reader's accuracy."""

from collections.abc import Sequence
from statistics import fmean

from pellucid.aoa.reader import Reader
from pellucid.corpora.cloze import Question


def reader_accuracy(reader: Reader, questions: Sequence[Question]) -> float:
    """The percentage of questions whose likeliest candidate is the answer."""
    return 100 * fmean(
        question.is_answer(question.candidates[output.votes.sum(1).argmax()])
        for question, output in zip(questions, reader.read(questions), strict=True)
    )
