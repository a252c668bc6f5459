import math

import numpy as np
import pytest
import torch

from pellucid.aoa.asking import ask
from pellucid.aoa.evaluate import reader_accuracy
from pellucid.aoa.nbest import MIN_PROBABILITY
from pellucid.aoa.reader import Reader, mentions, passages, sum_by_word
from pellucid.aoa.settings import ReaderSettings
from pellucid.aoa.train import train_reader
from pellucid.aoa.vocabulary import Vocabulary
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError
from pellucid.training.settings import TrainingSettings

SMALL = {"embedding_size": 4, "hidden_size": 4}
ONE_STEP = {"training": TrainingSettings(epochs=1, batch_size=8, learning_rate=0.1), "seed": 0}


def test_the_reader_learns_to_look_answers_up(reader, colour_questions):
    assert reader_accuracy(reader, colour_questions(100, 2)) > 95


def test_an_answer_is_the_same_alone_and_in_a_padded_batch(reader, colour_questions):
    short, other = colour_questions(2, 3)
    long = Question([*other.context] * 4, [*other.query] + ["."] * 5, other.answer, other.candidates)
    alone, batched = reader.read([short])[0], reader.read([long, short])[1]
    assert batched.log_probabilities() == pytest.approx(alone.log_probabilities(), abs=1e-4)


def test_questions_that_share_a_document_get_what_each_would_alone(reader, colour_questions):
    first, other = colour_questions(2, 3)
    second = Question([list(sentence) for sentence in first.context], ["red", "XXXXX"], "cup", ["cup"])
    assert passages([first, other, second]) == [[first, second], [other]]
    (together,), apart = reader.attend([[first, second]]), reader.attend([[first], [second]])
    torch.testing.assert_close([together[0], together[1, :2]], [votes[0] for votes in apart])


def test_unknown_and_hidden_words_have_slots_of_their_own_in_document_and_query():
    texts = [["x", "a", "Y", "z", "X"], ["y", "A"]]
    assert Vocabulary(["a"], 8).encode(texts) == [[1, 0, 2, 3, 1], [2, 0]]
    assert Vocabulary(["a"], 8).encode(texts, hidden={"a"}) == [[1, 3, 2, 5, 1], [2, 3]]


def test_unknown_words_are_kept_apart_even_when_they_share_an_embedding():
    reader = Reader(Vocabulary(["xxxxx"], 1), ReaderSettings(**SMALL))
    (output,) = reader.read([Question([["x", "<unk>", "X"]], ["XXXXX"], "x", ["x", "<unk>", "absent"])])
    first, second, third = output.attention
    assert np.exp(output.log_probabilities()) == pytest.approx([first + third, second, 0], abs=1e-6)


@pytest.mark.parametrize("context", [[], [[]]])
def test_an_empty_document_harms_neither_itself_nor_its_batch(reader, colour_questions, context):
    (usual,), empty = colour_questions(1, 3), Question(context, ["XXXXX"], "cup", ["cup"])
    for batch in ([empty], [empty, usual]):
        assert reader.read(batch)[0].log_probabilities() == [math.log(MIN_PROBABILITY)]
    assert reader.read([empty, usual])[1].votes == pytest.approx(reader.read([usual])[0].votes, abs=1e-5)


def test_training_says_what_it_leaves_out(colour_questions, caplog):
    usual = colour_questions(3, 0)
    unanswerable = [Question([], ["XXXXX"], "cup", ["cup"]), Question(usual[0].context, ["XXXXX"], "owl", ["owl"])]
    trained, _ = train_reader(usual + unanswerable, usual, settings=ReaderSettings(**SMALL), **ONE_STEP)
    assert "2 of 5 training questions are left out" in caplog.text
    assert trained.model.embedding.weight.isfinite().all()


@pytest.mark.parametrize(("share", "learnt"), [(0, {"ana", "key"}), (0.9, {"key"})])
def test_a_hidden_name_learns_no_embedding(share, learnt):
    context = [["Ana", "lost", "the", "key"], ["Key", "and", "key", "went"]]
    questions = [Question(context, ["XXXXX", "went"], answer, [answer]) for answer in ("Ana", "Key")]
    settings = ReaderSettings(**SMALL, embedding_l2=0, dropout=0, hidden_names=share)
    training = TrainingSettings(epochs=1, batch_size=8, learning_rate=1, weight_decay=0)
    trained, _ = train_reader(questions, questions, settings=settings, training=training, seed=0)
    moved = dict(zip(trained.vocabulary.words, trained.model.embedding.weight.abs().amax(1) > 0.05, strict=False))
    assert {word for word in ("ana", "key") if moved[word]} == learnt


def test_votes_are_summed_by_word_as_the_table_of_mentions_sums_them():
    document, words = ["a", "key", "a", "door"], ["Door", "river", "a"]
    votes = np.random.default_rng(0).random((len(document), 3))
    assert sum_by_word(votes, document, words) == pytest.approx(mentions(document, words) @ votes)


def test_a_query_and_a_document_that_would_fill_the_memory_are_refused():
    with pytest.raises(InputError, match="16,004,000 pairs, and the limit is 10,000,000"):
        ask("key " * 4000, "a " * 4000 + "XXXXX")
