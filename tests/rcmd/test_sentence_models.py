"""A sentence-transformers folder scores as that library scores it."""

import json

import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from pellucid import RCMDScorer
from pellucid.errors import InputError

A, B = "The film is good.", "The book is long, but the music is good."
PROMPTED = {"prompts": {"query": "the story is: "}, "default_prompt_name": "query"}


def save(encoder, folder, pooling, later=lambda: [], include_prompt=True, **options):
    torch.manual_seed(0)
    parts = [modules.Transformer(str(encoder)), modules.Pooling(32, pooling, include_prompt=include_prompt), *later()]
    peer = SentenceTransformer(modules=parts, **options)
    peer.save(str(folder), create_model_card=False)
    return float(peer.similarity(*peer.encode([A, B])))


@pytest.mark.parametrize(
    ("pooling", "options"),
    [
        *((mode, {}) for mode in ["mean", "cls", "max", "lasttoken", "weightedmean", ("cls", "mean_sqrt_len_tokens")]),
        ("mean", {"later": lambda: [modules.Dense(32, 8), modules.Normalize()]}),
        ("max", {"later": lambda: [modules.Normalize(), modules.Dense(32, 8, False, torch.nn.Sigmoid())]}),
        ("mean", {"truncate_dim": 4}),
        ("mean", PROMPTED),
        ("mean", PROMPTED | {"include_prompt": False}),
    ],
)
def test_the_cosine_is_the_librarys_and_survives_saving(tiny_encoder, tmp_path, pooling, options):
    expected = save(tiny_encoder, tmp_path / "theirs", pooling, **options)
    RCMDScorer.load(tmp_path / "theirs").save(tmp_path / "ours")
    for folder in ("theirs", "ours"):
        result = RCMDScorer.load(tmp_path / folder).compare(A, B, "mean_pooling")
        assert result.score == pytest.approx(expected, abs=1e-5)
        assert sum(link.score for link in result.links) + result.rest == pytest.approx(expected, abs=1e-5)


def test_the_older_format_of_pooling_is_read(tiny_encoder, tmp_path):
    expected = save(tiny_encoder, tmp_path, "max")
    older = {"word_embedding_dimension": 32, "pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": False}
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps(older))
    assert RCMDScorer.load(tmp_path).compare(A, B, "mean_pooling").score == pytest.approx(expected, abs=1e-5)


def test_a_module_that_cannot_be_run_is_named(tiny_encoder, tmp_path):
    save(tiny_encoder, tmp_path, "mean", lambda: [modules.LayerNorm(32)])
    with pytest.raises(InputError, match="Transformer, Pooling, LayerNorm"):
        RCMDScorer.load(tmp_path)


def test_prompts_are_read_and_are_never_evidence(tiny_encoder):
    typed = RCMDScorer.load(tiny_encoder).compare(f"story: {A}", f"plot: {B}")
    result = RCMDScorer.load(tiny_encoder, prompt="story:", b_prompt="plot:").compare(A, B)
    assert result.score == pytest.approx(typed.score, abs=1e-5)
    assert result.links
    for link in result.links:
        assert (A[link.a.start : link.a.end], B[link.b.start : link.b.end]) == (link.a.text, link.b.text)


def test_the_window_is_the_one_that_the_library_reads():
    assert RCMDScorer.load().settings.max_tokens == 256


def test_different_unknown_words_are_not_passed_off_as_the_same(tiny_encoder):
    scorer = RCMDScorer.load(tiny_encoder)
    assert "cannot tell 👍 from 👎" in scorer.compare(f"{A} 👍", f"{A} 👎").warning
    assert scorer.compare(f"{A} 👍", f"{B} 👍").warning is None
    assert "drops every character" in scorer.compare("\u200b", A).warning


def test_partners_that_are_not_the_same_word_are_listed():
    result = RCMDScorer.load().compare("Refunds take 30 days and include tax.", "refunds take 60 days and exclude tax.")
    assert [(match.a.text, match.b.text) for match in result.differences] == [("30", "60"), ("include", "exclude")]
    assert "30 → 60" in result._repr_html_()
