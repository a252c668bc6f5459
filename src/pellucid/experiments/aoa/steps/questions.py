"""Build the questions of one word type."""

import random

from pellucid.aoa.questions import build_questions
from pellucid.aoa.settings import QuestionSettings, WordType
from pellucid.corpora.books import TaggedBook
from pellucid.corpora.cloze import write_questions
from pellucid.corpora.examples import seeded_subset
from pellucid.errors import InputError
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome, Splits


def run(
    *,
    word_type: WordType,
    tagged: Splits,
    questions: QuestionSettings,
    shared_context: int | None,
    train_size: int | None,
    dev_size: int | None,
    test_size: int | None,
    data_seed: int,
    built: Splits,
) -> Outcome:
    sizes: dict[str, int | str] = {}
    limits = (train_size, dev_size, test_size)
    for split, source, limit, destination in zip(Splits._fields, tagged, limits, built, strict=True):
        generator = random.Random(data_seed)
        shared = shared_context if split == "train" else None
        possible = [
            question
            for book in read_jsonl(source, TaggedBook)
            for question in build_questions(book, word_type, questions, generator, shared)
        ]
        if not possible:
            raise InputError(f"The {split} books give no question on {word_type}. Lower aoa.questions' values.")
        chosen = seeded_subset(possible, limit, data_seed)
        write_questions(destination, chosen)
        sizes |= {f"{split}_size": len(chosen), f"{split}_possible": len(possible)}
    return Outcome(notes=sizes)
