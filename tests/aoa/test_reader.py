import math
import random

import pytest

import pellucid
from pellucid.aoa.api import AoAConfig
from pellucid.aoa.evaluate import reader_accuracy
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.nbest import FEATURES, NBest
from pellucid.aoa.reader import Reader
from pellucid.aoa.reranking import rerank, tune_weights
from pellucid.aoa.settings import LanguageModelSettings, MiraSettings, ReaderSettings, WordClassSettings
from pellucid.aoa.train import train_reader
from pellucid.aoa.vocabulary import Vocabulary
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError
from pellucid.training.settings import TrainingSettings

COLOURS, THINGS = ["red", "blue", "green"], ["cup", "hat", "box", "pen", "jar"]
SETTINGS = ReaderSettings(embedding_size=16, hidden_size=16, embedding_l2=0)
DOCUMENT = "The red cup. The blue hat. The green box. The blue Hat. The zebra."


def questions(count, seed):
    """Which thing has this colour? Only the document says."""
    generator = random.Random(seed)
    for _ in range(count):
        pairs = list(zip(generator.sample(COLOURS, 3), generator.sample(THINGS, 3), strict=True))
        colour, answer = generator.choice(pairs)
        context = [["The", *pair, "."] for pair in pairs]
        yield Question(context, ["The", colour, "XXXXX", "."], answer, [thing for _, thing in pairs])


@pytest.fixture(scope="module")
def reader():
    training = TrainingSettings(epochs=20, batch_size=16, learning_rate=0.03, evaluations=2)
    return train_reader(list(questions(200, 0)), list(questions(30, 1)), settings=SETTINGS, training=training, seed=0)[
        0
    ]


@pytest.fixture(scope="module")
def system(reader, tmp_path_factory):
    text = [sentence for question in questions(50, 0) for sentence in question.context]
    folder = tmp_path_factory.mktemp("ngrams") / "models"
    models, _ = LanguageModels.estimate(text, folder, LanguageModelSettings(order=3), WordClassSettings(classes=4))
    weights = {"reader": 0.4, "global": 0.1, "local": 0.3, "word_class": 0.2}
    return pellucid.AoAReader(reader, models, AoAConfig(trained_on="colours", n_best=3, weights=weights))


def test_the_reader_learns_to_look_answers_up(reader):
    assert reader_accuracy(reader, list(questions(100, 2))) > 95


def test_an_answer_is_the_same_alone_and_in_a_padded_batch(reader):
    short, other = questions(2, 3)
    long = Question([*other.context] * 4, [*other.query] + ["."] * 5, other.answer, other.candidates)
    alone, batched = reader.read([short])[0], reader.read([long, short])[1]
    assert batched.log_probabilities == pytest.approx(alone.log_probabilities, abs=1e-4)


def test_unknown_words_are_kept_apart_even_when_they_share_an_embedding():
    assert Vocabulary(["a"], 5).encode(["x", "a", "y", "x"]) == [1, 0, 2, 1]
    reader = Reader(Vocabulary(["xxxxx"], 1), SETTINGS)
    (reading,) = reader.read([Question([["x", "y", "x"]], ["XXXXX"], "x", ["x", "y", "absent"])])
    first, second, third = reading.attention
    probabilities = {word: math.exp(value) for word, value in reading.log_probabilities.items()}
    assert probabilities == pytest.approx({"x": first + third, "y": second, "absent": 0}, abs=1e-6)


def test_an_answer_shows_its_mentions_and_features(system):
    result = system.answer(DOCUMENT, "The blue XXXXX.")
    best = result.candidates[0]
    assert (result.answer, len(result.candidates)) == ("hat", 3)
    assert sorted(DOCUMENT[span.start : span.end] for span in result.mentions) == ["Hat", "hat"]
    assert sum(span.score for span in result.mentions) == pytest.approx(math.exp(best.features["reader"]), abs=1e-5)
    assert best.score == pytest.approx(sum(system.config.weights[name] * best.features[name] for name in FEATURES))
    assert best.features["local"] > max(other.features["local"] for other in result.candidates[1:])
    assert [span.text for span in result.unknown] == ["zebra"]
    assert result._repr_html_().count("<mark") == 2


def test_a_saved_system_gives_the_same_answer_from_another_folder(system, tmp_path):
    system.save(tmp_path / "a")
    loaded = pellucid.AoAReader.load((tmp_path / "a").rename(tmp_path / "b"))
    arguments = (DOCUMENT, "The red XXXXX.", ["box", "cup"])
    assert loaded.answer(*arguments) == system.answer(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("", "A XXXXX."), "document is empty"),
        (("A cup.", "No blank."), "XXXXX once, not 0"),
        (("...", "A XXXXX."), "at least one candidate"),
        (("A cup.", "A XXXXX.", ["red cup"]), "'red cup' has 2"),
    ],
)
def test_bad_input_is_named(system, arguments, message):
    with pytest.raises(InputError, match=message):
        system.answer(*arguments)


def test_tuning_finds_the_feature_that_knows_the_answer_and_uses_no_other():
    generator = random.Random(0)
    lists = []
    for _ in range(100):
        words = ["a", "b", "c"][: generator.choice([2, 3])]
        answer = generator.choice(words)
        features = [(-rank, generator.random(), -30.0 + (word == answer), 0.0) for rank, word in enumerate(words)]
        lists.append(NBest(words, features, answer))

    def accuracy(features):
        weights = tune_weights(lists, features, MiraSettings(), seed=0)
        assert tuple(weights) == features
        return sum(next(iter(rerank(n_best, weights))) == n_best.answer for n_best in lists)

    assert accuracy(FEATURES[:2]) < 65
    assert accuracy(FEATURES) == 100
