"""A claim is traced, has no source, or was not read. And one generator serves many threads."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from pellucid import FocusGenerator, FocusSettings
from pellucid.errors import InputError
from pellucid.focus.claims import fall_in_log_odds, status_of

SOURCE = "I keep bees. I play the cello. My sister is a nurse in Leeds."


@pytest.fixture(scope="module")
def flan():
    return FocusGenerator.load("google/flan-t5-small")


@pytest.mark.parametrize("method", ["loo", "attention"])
def test_a_claim_that_the_source_does_not_hold_has_no_source(flan, method):
    result = flan.attribute(SOURCE, "My sister is a nurse in Leeds. Copper prices fell on Monday.", method=method)
    assert [claim.status for claim in result.claims] == ["traced", "no_source"]
    assert [claim.finding for claim in result.claims] == ["My sister is a nurse in Leeds.", "No sentence stands out."]


def test_a_small_fall_counts_only_where_the_model_was_sure():
    assert status_of(math.log(0.97), math.log(0.97 / 0.5)) == "traced"
    assert status_of(math.log(0.02), math.log(0.02 / 0.01)) == "no_source"
    assert fall_in_log_odds(-30, 4) == pytest.approx(4)


def test_a_model_in_half_precision_is_attributed_by_every_method(tiny_t5):
    backbone = FocusGenerator.load(tiny_t5).backbone
    generator = FocusGenerator.from_model(backbone.model.bfloat16(), backbone.tokenizer)
    for method in ("loo", "attention", "gradient_norm"):
        assert generator.attribute("The film is good. The book is long.", "Good.", method=method).sentences[0].score


def test_a_target_is_read_whole_however_little_the_generator_writes(flan, monkeypatch):
    monkeypatch.setattr(flan, "settings", FocusSettings(max_target_tokens=8))
    result = flan.attribute(SOURCE, "My honey is the best. " * 4 + "My sister is a nurse.")
    assert (result.target_unread, result.claims[-1].finding) == ([], "My sister is a nurse in Leeds.")


def test_what_is_past_the_window_has_no_score_and_costs_nothing(tiny_t5, monkeypatch):
    generator = FocusGenerator.load(tiny_t5)
    generator.backbone.tokenizer.model_max_length = 13
    generator.settings = FocusSettings(max_source_tokens=11, max_target_tokens=8)
    passes = []
    with generator.backbone.model.lm_head.register_full_backward_hook(lambda *_: passes.append(1)):
        result = generator.attribute("The film is good. " * 4, "The book is long. " * 50, method="gradient_norm")
    assert [claim.status == "unread" for claim in result.claims] == [False] * 2 + [True] * 48
    assert [len(claim.sentences) for claim in result.claims] == [2] * 2 + [1] * 48
    assert (result.claims[-1].sentences[0].text, result.claims[-1].sentences[0].score) == ("", 0)
    assert len(passes) == 3
    assert [sentence.score for sentence in result.sentences[2:]] == [0, 0]
    assert result.read_sentences() == result.sentences[:2]
    assert "0.0<" not in result._repr_html_()


def test_a_result_out_of_all_proportion_is_refused_before_any_pass(tiny_t5):
    generator = FocusGenerator.load(tiny_t5)
    generator.backbone.model.forward = None
    with pytest.raises(InputError, match="MB, and the limit is 10"):
        generator.attribute("Good. " * 900, "Long. " * 900)


def test_threads_do_not_steer_each_other(tiny_generator):
    generator = FocusGenerator.load(tiny_generator)
    generator.settings = FocusSettings(max_target_tokens=12)
    sharing = FocusGenerator.from_model(generator.backbone.model, generator.backbone.tokenizer)
    words = ["film", "book", "music", "story"]

    def call(word):
        source = " ".join(f"The {other} is good." for other in words)
        steered = generator.steer(source.replace(word, f"[[{word}]]"), strength=8).output
        return steered, sharing.attribute(source, word, method="attention").sentences

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(call, words * 3)) == list(map(call, words)) * 3
