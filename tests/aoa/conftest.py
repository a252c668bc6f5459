import random

import pytest

from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.train import train_reader
from pellucid.corpora.cloze import Question
from pellucid.training.settings import TrainingSettings

COLOURS, THINGS = ["red", "blue", "green"], ["cup", "hat", "box", "pen", "jar"]


@pytest.fixture(scope="session")
def colour_questions():
    """Which thing has this colour? Only the document says."""

    def make(count, seed):
        generator, questions = random.Random(seed), []
        for _ in range(count):
            pairs = list(zip(generator.sample(COLOURS, 3), generator.sample(THINGS, 3), strict=True))
            colour, answer = generator.choice(pairs)
            context = [["The", *pair, "."] for pair in pairs]
            questions.append(Question(context, ["The", colour, "XXXXX", "."], answer, [thing for _, thing in pairs]))
        return questions

    return make


@pytest.fixture(scope="session")
def reader(colour_questions):
    settings = ReaderSettings(embedding_size=16, hidden_size=16, embedding_l2=0)
    training = TrainingSettings(epochs=20, batch_size=16, learning_rate=0.03, evaluations=2)
    return train_reader(
        colour_questions(200, 0), colour_questions(30, 1), settings=settings, training=training, seed=0
    )[0]
