from dataclasses import replace

import pytest
import torch

import pellucid
from pellucid.errors import InputError
from pellucid.focus.evaluate import perplexity, surprisals
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import FocusSettings
from pellucid.focus.train import fine_tune, train_vectors
from pellucid.text.sentences import split_sentences
from pellucid.training.backbones import load_encoder_decoder
from pellucid.training.settings import TrainingSettings

SOURCE = "The film is long. The book is funny and warm. A game."
SENTENCES = split_sentences(SOURCE)
# One source and two targets, which only the highlight tells apart.
PAIR = [
    FocusExample(SOURCE, "long film", SENTENCES, SENTENCES[:1]),
    FocusExample(SOURCE, "funny book and game", SENTENCES, SENTENCES[1:2]),
]
SHORT = FocusExample("A play.", "good", [], split_sentences("A play."))


@pytest.fixture
def generator(tiny_generator):
    return pellucid.FocusGenerator(load_encoder_decoder(tiny_generator), FocusSettings(max_target_tokens=8))


def disturb(generator):
    torch.manual_seed(0)
    for parameter in generator.reset_vectors().parameters():
        parameter.data += torch.randn_like(parameter) / 2


def plain_log_probability(generator, ids, target):
    """By the model's own loss."""
    labels = generator.backbone.tokenizer(target, return_tensors="pt")["input_ids"].to(ids.device)
    loss = generator.backbone.model(input_ids=ids, attention_mask=torch.ones_like(ids), labels=labels).loss
    return -loss.item() * labels.shape[1]


def test_leave_one_out_equals_padding_one_sentence_at_a_time(generator):
    ids = generator.backbone.tokenizer(SOURCE, return_tensors="pt")["input_ids"].to(generator.backbone.model.device)
    expected = {}
    for sentence, tokens in zip(SENTENCES, [slice(0, 5), slice(5, 12), slice(12, 15)], strict=True):
        ablated = ids.clone()
        ablated[0, tokens] = 0
        without = plain_log_probability(generator, ablated, "long film")
        expected[sentence.text] = plain_log_probability(generator, ids, "long film") - without
    result = generator.attribute(SOURCE, "long film")
    assert {sentence.text: sentence.score for sentence in result.sentences} == pytest.approx(expected, abs=1e-4)
    assert result.sentences[0].text == max(expected, key=expected.get)


def test_a_sentence_past_the_window_scores_zero_and_is_listed(generator):
    generator.settings = FocusSettings(max_source_tokens=13)
    result = generator.attribute(SOURCE, "long film")
    assert [sentence.text for sentence in result.sentences if sentence.score == 0] == ["A game."]
    assert [span.text for span in result.unread] == ["A game."]


def test_untrained_vectors_change_nothing(generator):
    generator.reset_vectors()
    assert (surprisals(generator, PAIR, steered=True) == surprisals(generator, PAIR, steered=False)).all()


def test_every_depth_from_the_embeddings_to_the_output_steers(generator):
    unsteered = perplexity(surprisals(generator, PAIR, steered=False))
    for depth in range(3):
        generator.reset_vectors().bias.data[depth, 1, :8] = 3
        assert perplexity(surprisals(generator, PAIR, steered=True)) != pytest.approx(unsteered, rel=1e-4)
        unmarked = [replace(example, highlights=[]) for example in PAIR]
        assert perplexity(surprisals(generator, unmarked, steered=True)) == unsteered
    assert perplexity(surprisals(generator, PAIR, steered=False)) == unsteered  # The hooks are gone


def test_steering_depends_on_neither_padding_nor_the_attention_kernel(generator):
    disturb(generator)
    batched = surprisals(generator, [*PAIR, SHORT], steered=True)
    assert batched[2] == pytest.approx(surprisals(generator, [SHORT], steered=True)[0], abs=1e-4)
    model = generator.backbone.model
    eager = type(model).from_pretrained(generator.backbone.origin, attn_implementation="eager").to(model.device)
    generator.backbone = replace(generator.backbone, model=eager)
    assert surprisals(generator, [*PAIR, SHORT], steered=True) == pytest.approx(batched, abs=1e-3)


def test_vectors_learn_to_follow_highlights_on_a_frozen_model(generator, tmp_path):
    before = perplexity(surprisals(generator, PAIR, steered=False))
    training = TrainingSettings(epochs=60, batch_size=2, learning_rate=0.01, evaluations=1)
    fine_tune(generator, PAIR, PAIR, training=training, seed=0)
    assert perplexity(surprisals(generator, PAIR, steered=False)) < before / 10

    frozen = {name: weights.clone() for name, weights in generator.backbone.model.state_dict().items()}
    train_vectors(generator, PAIR, PAIR, training=training.model_copy(update={"learning_rate": 0.1}), seed=0)
    assert all(torch.equal(frozen[name], weights) for name, weights in generator.backbone.model.state_dict().items())

    generator.save(tmp_path / "model")
    loaded = pellucid.FocusGenerator.load(tmp_path / "model")
    assert (surprisals(loaded, PAIR, steered=True) == surprisals(generator, PAIR, steered=True)).all()
    for example in PAIR:
        highlight = example.highlights[0].text
        result = loaded.steer(SOURCE.replace(highlight, f"[[{highlight}]]"))
        assert (result.output, result.text, result.method) == (example.target, SOURCE, "focus_vectors")


def test_the_part_of_a_target_that_was_not_scored_is_named(generator):
    result = generator.attribute(SOURCE, "the film is long and the book is funny")
    assert [span.text for span in result.target_unread] == ["is funny"]
    assert "is funny</p>" in result._repr_html_().partition("window")[2]


@pytest.mark.parametrize("tiny_generator", ["bart"], indirect=True)
def test_a_pretrained_model_with_a_short_window_loads_with_that_window(tiny_generator, tmp_path):
    backbone = load_encoder_decoder(tiny_generator)
    backbone.tokenizer.model_max_length = 100
    backbone.save(tmp_path)
    assert pellucid.FocusGenerator.load(tmp_path).settings == FocusSettings(max_source_tokens=100)


def test_without_vectors_a_highlight_is_refused_and_plain_text_is_unsteered(generator):
    with pytest.raises(InputError, match="no trained focus vectors"):
        generator.steer("A [[game]].")
    result = generator.steer(SOURCE)
    assert (result.method, result.output) == ("unsteered", generator.attribute(SOURCE).target)
