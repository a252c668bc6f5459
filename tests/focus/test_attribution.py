from dataclasses import replace
from typing import Literal, get_args

import pytest
import torch

import pellucid
from pellucid.errors import InputError
from pellucid.focus.attribution import AttributionMethod, attributions, sentence_scores
from pellucid.models.backbones import load_encoder_decoder
from pellucid.rcmd.costs import peak_megabytes

METHODS = [method for method in get_args(AttributionMethod) if method != "cached_loo"]
SENTENCES = [slice(0, 5), slice(5, 12), slice(12, 15)]
TARGET, CLAIMS = "Long film. Funny book.", [slice(None), slice(0, 3), slice(3, 6)]


def plainly(generator, text, method, shift):
    """[1 + claim][sentence], one sentence and one claim at a time, through the model's own `labels`."""
    model = type(generator.backbone.model).from_pretrained(generator.backbone.origin, attn_implementation="eager")
    ids, labels = (generator.backbone.tokenizer(side, return_tensors="pt")["input_ids"] for side in (text, TARGET))

    def log_probability(claim, **inputs):
        logits = model(**inputs, labels=labels).logits[0]
        return logits.log_softmax(1).gather(1, labels.T)[claim].sum()

    def score(claim, tokens):
        if method == "loo":
            ablated = ids.clone()
            ablated[0, tokens] = 0
            without = log_probability(claim, input_ids=ablated, attention_mask=ablated != 0)
            return log_probability(claim, input_ids=ids) - without
        if method == "attention":
            layers = model(input_ids=ids, labels=labels, output_attentions=True).cross_attentions
            return sum(layer[0, :, claim, tokens].sum() for layer in layers)
        embeddings = model.get_input_embeddings()(ids)
        (gradient,) = torch.autograd.grad(log_probability(claim, inputs_embeds=embeddings), embeddings)
        return (gradient.norm(dim=2) if method == "gradient_norm" else gradient * embeddings)[0, tokens].sum()

    return [
        [score(claim, slice(sentence.start + shift, sentence.stop + shift)).item() for sentence in SENTENCES]
        for claim in CLAIMS
    ]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_equals_its_plain_form_for_the_target_and_each_claim(generator, source, method):
    before = generator.backbone.model.get_decoder().config._attn_implementation
    result = generator.attribute(source, TARGET, prompt="The plot:", method=method)
    expected = plainly(generator, f"The plot: {source}", method, shift=3)
    for attribution, scores in zip([result, *result.claims], expected, strict=True):
        in_order = sorted(attribution.sentences, key=lambda span: span.start)
        assert [span.score for span in in_order] == pytest.approx(scores, abs=2e-4, rel=1e-3)
        assert " ".join(source[span.start : span.end] for span in in_order) == source
        assert attribution.sentences[0].score == max(span.score for span in in_order)
    assert ([claim.text for claim in result.claims], result.method) == (["Long film.", "Funny book."], method)
    assert "<td>Funny book.</td>" in result._repr_html_()
    assert generator.backbone.model.get_decoder().config._attn_implementation == before == "sdpa"


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_equals_one_at_a_time(generator, pair, short, method):
    examples = [pair[0], replace(short, target=TARGET), pair[1]]
    together, alone = (sentence_scores(generator.backbone, examples, method, generator.settings, mb) for mb in (99, 0))
    for batched, other in zip(together, alone, strict=True):
        torch.testing.assert_close(batched, other, atol=2e-4, rtol=1e-3)


@pytest.mark.parametrize("tiny_generator", ["t5", "bart"], indirect=True)
@pytest.mark.parametrize("method", ["loo", "attention", "gradient_norm"])
def test_a_batch_keeps_to_its_memory_budget(generator, pair, method):
    examples = [replace(pair[0], source=f"{pair[0].source} {n} {'good ' * 40}") for n in range(10, 38)]

    def peak(budget):
        return peak_megabytes(lambda: sentence_scores(generator.backbone, examples, method, generator.settings, budget))

    assert peak(1.5) < 1.5 < peak(1000)


def test_the_targets_of_one_source_share_its_passes_of_the_encoder(generator, pair):
    rows = []
    encoder = generator.backbone.model.get_encoder()
    with encoder.register_forward_hook(lambda _, __, output: rows.append(len(output.last_hidden_state))):
        attributions(generator, pair, "loo")
    assert rows == [1 + 3]


@pytest.mark.parametrize("method", METHODS)
def test_a_sentence_past_the_window_scores_zero_is_listed_and_is_never_the_best(generator, pair, method):
    generator.settings = pellucid.FocusSettings(max_source_tokens=15, prompt="The plot")
    result = generator.attribute(pair[0].source, "long film", method=method)
    assert [span.text for span in result.sentences if span.score == 0] == ["A game."]
    assert result.unread == pair[0].sentences[2:]
    assert attributions(generator, pair, method)[0].argmin() == 2


def test_without_a_target_the_models_own_output_is_attributed(generator, source):
    assert generator.attribute(source).target == generator.steer(source).output != ""


def test_the_part_of_a_target_that_was_not_scored_is_named(generator, source, monkeypatch):
    monkeypatch.setattr(generator.backbone.tokenizer, "model_max_length", 8)
    result = generator.attribute(source, "the film is long and the book is funny")
    assert [span.text for span in result.target_unread] == ["is funny"]
    assert "is funny</p>" in result._repr_html_().partition("window")[2]


@pytest.mark.parametrize("tiny_generator", ["bart"], indirect=True)
def test_a_pretrained_model_with_a_short_window_loads_with_that_window(tiny_generator, tmp_path):
    backbone = load_encoder_decoder(tiny_generator)
    backbone.tokenizer.model_max_length = 100
    backbone.save(tmp_path)
    assert pellucid.FocusGenerator.load(tmp_path).settings == pellucid.FocusSettings(
        max_source_tokens=100, max_target_tokens=100
    )


def test_bad_input_is_named(generator, source):
    for arguments, message in [
        ({"method": "shap"}, "Choose from: loo, cached_loo, attention, gradient_norm, gradient_x_input"),
        ({"target": " "}, "target is empty"),
        ({"prompt": 3}, "prompt must be a string"),
        ({"prompt": "good " * 600}, "prompt fills the model's window"),
        ({"sentences": ["The film"]}, "not a span of its text"),
    ]:
        with pytest.raises(InputError, match=message):
            generator.attribute(source, **arguments)


def test_an_unknown_method_is_an_error_and_so_is_a_name_without_a_case(tiny_t5, monkeypatch):
    generator = pellucid.FocusGenerator.load(tiny_t5)
    with pytest.raises(InputError, match=r"Unknown method 'lime'. Choose from: loo"):
        attributions(generator, [], "lime")
    monkeypatch.setattr("pellucid.focus.attribution.AttributionMethod", Literal["lime"])
    with pytest.raises(InputError, match=r"'lime' has a name, but .* no case"):
        attributions(generator, [], "lime")


def test_the_method_for_chat_models_is_refused_by_name(generator, source):
    with pytest.raises(InputError, match="cached_loo is for chat models"):
        generator.attribute(source, "good", method="cached_loo")
