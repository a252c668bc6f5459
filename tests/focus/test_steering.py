from dataclasses import replace

import numpy as np
import pytest
import torch

import pellucid
from pellucid.errors import InputError
from pellucid.focus.evaluate import outputs, surprisals
from pellucid.focus.likelihood import encoded, teacher_force
from pellucid.focus.measures import perplexity
from pellucid.focus.model import FocusVectors
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Vectors
from pellucid.focus.tokens import tokenise


@pytest.fixture(params=["vectors", "offset", "padding"])
def steerer(request, disturbed):
    return {"vectors": Vectors(disturbed.vectors), "offset": AttentionOffset(4), "padding": Padding()}[request.param]


def make_eager(generator):
    model = generator.backbone.model
    eager = type(model).from_pretrained(generator.backbone.origin, attn_implementation="eager").to(model.device)
    generator.backbone = replace(generator.backbone, model=eager)


def test_untrained_vectors_and_a_strength_of_zero_change_nothing(disturbed, pair):
    for steerer in [Vectors(FocusVectors.for_model(disturbed.backbone.model)), Vectors(disturbed.vectors, 0)]:
        assert (surprisals(disturbed, pair, steerer) == surprisals(disturbed, pair)).all()


def test_strength_scales_the_vectors_distance_from_the_identity(disturbed, pair):
    doubled = surprisals(disturbed, pair, Vectors(disturbed.vectors, 2))
    disturbed.vectors.scale.data.mul_(2).sub_(1)
    disturbed.vectors.bias.data.mul_(2)
    assert surprisals(disturbed, pair, Vectors(disturbed.vectors)) == pytest.approx(doubled, abs=1e-3)


def test_every_depth_from_the_embeddings_to_the_output_steers(generator, pair):
    unsteered, unmarked = surprisals(generator, pair), [replace(example, highlights=[]) for example in pair]
    for depth in range(3):
        vectors = FocusVectors.for_model(generator.backbone.model)
        vectors.bias.data[depth, 1, :8] = 3
        assert perplexity(surprisals(generator, pair, Vectors(vectors))) != pytest.approx(
            perplexity(unsteered), rel=1e-4
        )
        assert surprisals(generator, unmarked, Vectors(vectors, always=True)) == pytest.approx(unsteered, abs=1e-4)


def test_a_source_with_no_highlight_is_unsteered_beside_one_that_has_some(disturbed, steerer, pair):
    mixed = [pair[0], replace(pair[1], highlights=[])]
    changes = abs(surprisals(disturbed, mixed, steerer) - surprisals(disturbed, mixed))[:, 0]
    assert changes[1] < 1e-4 < changes[0]


def test_the_offset_multiplies_the_odds_of_attending_to_a_highlight(generator, pair):
    make_eager(generator)
    batch, odds = tokenise(generator.backbone, pair[:1], generator.settings), []
    for steerer in (UNSTEERED, AttentionOffset(1.5)):
        with torch.no_grad(), encoded(generator.backbone, batch, steerer) as source:
            first_layer = teacher_force(generator.backbone, batch, **source, output_attentions=True)[
                1
            ].cross_attentions[0]
        odds.append(first_layer[..., :5].sum(3).logit())
    torch.testing.assert_close(odds[1], odds[0] + 1.5, atol=1e-3, rtol=0)


def test_padding_keeps_the_highlights_the_prompt_and_a_source_with_no_highlight(generator, pair):
    prompted = replace(pair[0], prompt="The plot")
    (item,) = tokenise(generator.backbone, [prompted], generator.settings)
    ids, labels = torch.tensor([item.source]), torch.tensor([item.target])
    ids[0, 7:-1] = 0  # After "The plot The film is long.", and before the separator
    loss = generator.backbone.model(input_ids=ids, attention_mask=ids != 0, labels=labels).loss.item()
    padded, whole = surprisals(generator, [prompted, replace(prompted, highlights=[])], Padding())
    assert padded[0] / padded[1] == pytest.approx(loss, abs=1e-4)
    assert whole == pytest.approx(surprisals(generator, [prompted])[0], abs=1e-4)


def test_steering_depends_on_neither_padding_nor_the_attention_kernel_and_leaves_no_hook(
    generator, steerer, pair, short
):
    before = surprisals(generator, [*pair, short])
    batched = surprisals(generator, [*pair, short], steerer)
    assert batched != pytest.approx(before, abs=1e-3)
    assert (surprisals(generator, [*pair, short]) == before).all()
    assert not any(part._forward_hooks or part._forward_pre_hooks for part in generator.backbone.model.modules())
    assert batched[2] == pytest.approx(surprisals(generator, [short], steerer)[0], abs=1e-4)
    make_eager(generator)
    assert surprisals(generator, [*pair, short], steerer) == pytest.approx(batched, abs=1e-3)


@pytest.mark.parametrize("beams", [1, 3])
def test_outputs_agree_in_a_batch_without_the_cache_and_under_eager_attention(generator, steerer, pair, short, beams):
    generator.settings = pellucid.FocusSettings(max_target_tokens=5, beams=beams)
    together = outputs(generator, [*pair, short], steerer)
    make_eager(generator)
    generator.backbone.model.generation_config.use_cache, generator.memory_mb = False, 0
    assert outputs(generator, [*pair, short], steerer) == together


def test_rows_that_the_model_would_read_alike_share_a_search(disturbed, pair, short):
    rows, searched = [pair[0], short, pair[1], replace(pair[0], target="a game")], []
    alone = [outputs(disturbed, [row], Vectors(disturbed.vectors))[0] for row in rows]
    decoder = disturbed.backbone.model.get_decoder()
    with decoder.register_forward_hook(lambda _, __, output: searched.append(len(output.last_hidden_state))):
        assert outputs(disturbed, rows, Vectors(disturbed.vectors)) == alone
        assert searched[0] == 3
        searched.clear()
        outputs(disturbed, rows)
        assert searched[0] == 2


@pytest.mark.parametrize("tiny_generator", ["bart"], indirect=True)
def test_beams_find_what_the_models_own_search_does(generator, pair):
    model, tokenizer, found = generator.backbone.model, generator.backbone.tokenizer, []
    examples = [replace(pair[0], source=text) for text in ("A game.", "A long film.", "Good.", "The book is warm.")]
    for beams in (1, 4):
        generator.settings = pellucid.FocusSettings(max_target_tokens=8, beams=beams)
        rows = (tokenizer(example.source, return_tensors="pt")["input_ids"].to(model.device) for example in examples)
        searched = [model.generate(ids, max_new_tokens=8, num_beams=beams)[0] for ids in rows]
        found.append(tokenizer.batch_decode(searched, skip_special_tokens=True))
        assert outputs(generator, examples) == found[-1]
    assert found[0] != found[1]


@pytest.mark.parametrize("tiny_generator", ["bart"], indirect=True)
def test_steer_applies_the_method_and_the_strength_that_it_reports(disturbed, pair):
    disturbed.attention_offset, written = 0.5, set(outputs(disturbed, pair[:1]))
    cases = [
        *(("focus_vectors", times, Vectors(disturbed.vectors, times)) for times in (1, np.float32(3))),
        *(("attention_offset", times, AttentionOffset(times / 2)) for times in (4, np.int64(40))),
        ("padding", 1, Padding()),
    ]
    for method, strength, steerer in cases:
        result = disturbed.steer(pair[0].source, pair[0].highlights, method=method, strength=strength)
        assert [result.method, result.strength, result.output] == [
            method,
            strength,
            *outputs(disturbed, pair[:1], steerer),
        ]
        written.add(result.output)
    assert len(written) == 1 + len(cases)


def test_a_result_says_how_it_was_steered(disturbed, source):
    marked, film = source.replace("film", "fi[[lm]]"), pellucid.Span.of(source, 6, 8)
    assert disturbed.steer(marked) == disturbed.steer(source, [film])
    assert (disturbed.steer(marked).method, disturbed.steer(marked).highlights) == ("focus_vectors", [film])
    for result in [disturbed.steer(source), disturbed.steer(marked, strength=0)]:
        assert (result.method, result.output) == ("unsteered", disturbed.attribute(source).target)
    disturbed.vectors = None
    assert "Steered by adaptive offset" in disturbed.steer(marked)._repr_html_()


def test_bad_input_is_named(generator):
    for arguments, message in [
        ({"method": "focus_vectors"}, "no trained focus vectors"),
        ({"method": "keywords"}, "Choose from: focus_vectors, adaptive_offset, attention_offset, padding"),
        ({"method": "padding", "strength": 2}, "on or off"),
        *(({"strength": strength}, "a number from 0 up") for strength in (-1, float("nan"), "1", True)),
    ]:
        with pytest.raises(InputError, match=message):
            generator.steer("A [[game]].", **arguments)
    for name, value in [("attention_offset", "2"), ("attention_offset", -1), ("memory_mb", None)]:
        with pytest.raises(InputError, match=f"{name} is {value!r}"):
            setattr(generator, name, value)
    with pytest.raises(InputError, match=r"takes a pellucid\.FocusSettings, not dict"):
        generator.settings = {"beams": 2}


def test_new_settings_must_fit_the_models_window(generator, monkeypatch):
    monkeypatch.setattr(generator.backbone.model.config, "max_position_embeddings", 64, raising=False)
    with pytest.raises(InputError, match="reads 64 tokens at most"):
        generator.settings = pellucid.FocusSettings(max_source_tokens=65, max_target_tokens=8)


def test_a_highlight_past_the_window_is_refused_and_other_unread_text_is_warned_of(generator, caplog):
    generator.settings = generator.settings.model_copy(update={"max_source_tokens": 8})
    with pytest.raises(InputError, match=r"'The book is funny\.' passes the model's window of 8 tokens"):
        generator.steer("The film is long. [[The book is funny.]]")
    assert generator.steer("[[The film is long.]] The book is funny.").unread[0].text == "is funny."
    assert "last 9 characters of the source were not read" in caplog.text
