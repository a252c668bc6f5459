from dataclasses import astuple
from typing import get_args

import pytest
import torch
from markupsafe import escape
from scipy.stats import spearmanr
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedTokenizerFast

import pellucid
from pellucid import AlignmentSettings, Span
from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.sts import read_semeval
from pellucid.errors import InputError
from pellucid.models.backbones import load_encoder
from pellucid.rcmd import encoding
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.model import contributions
from pellucid.rcmd.settings import Method, RCMDSettings

A, B = "The zookeeper didn't laugh at the film.", "The keeper laughed 🙂 at the film"
LONG = "the film is good " * 50


@pytest.fixture(scope="module")
def scorer(tiny_encoder):
    return pellucid.RCMDScorer.load(tiny_encoder, max_tokens=128)


@pytest.fixture(scope="module")
def minilm():
    return pellucid.RCMDScorer.load()


@pytest.mark.parametrize("method", get_args(Method))
@pytest.mark.parametrize(("a", "b"), [(A, B), (LONG, A), ("?!", "🙂"), ("\u200b", "cafe\u0301 [SEP] 東京")])
def test_every_part_of_the_score_is_accounted_for(scorer, method, a, b):
    result = scorer.compare(a, b, method)
    assert result.score == pytest.approx(similarities(scorer, [ScoredPair(a, b, 0)], [method])[method][0], abs=1e-5)
    assert sum(link.score for link in result.links) + result.rest == pytest.approx(result.score)
    assert sum(astuple(result.rest_parts)) == pytest.approx(result.rest)
    lonely = result.unmatched.a + result.unmatched.b
    assert sum(word.score for word in lonely) == pytest.approx(result.rest_parts.unmatched)
    for text, side in [(a, "a"), (b, "b")]:
        linked = [getattr(link, side) for link in result.links]
        unmatched, unknown, unread = (
            getattr(sides, side) for sides in (result.unmatched, result.unknown, result.unread)
        )
        assert all(text[span.start : span.end] == span.text for span in linked + unmatched)
        assert not any(x.overlaps(y) for x in linked for y in unmatched + unknown)
        assert not any(x.overlaps(y) for x in unmatched for y in unknown)
        assert unread == []
    assert f"{result.score:.3f}" in result._repr_html_()


def test_rest_holds_the_special_tokens_and_the_unknown_ones(scorer):
    ((a, b),) = scorer.encoder.read_pairs([("the film", "the 🙂 film")])
    parts = contributions(a.vectors, b.vectors, "mean_pooling", scorer.transport).numpy()
    result = scorer.compare(a.text, b.text, "mean_pooling")
    assert result.rest_parts.special_tokens == pytest.approx(parts.sum() - parts[1:-1, 1:-1].sum(), abs=1e-6)
    assert result.rest_parts.unknown == pytest.approx(parts[1:-1, 2].sum(), abs=1e-6)


def test_links_join_whole_words(scorer):
    links = scorer.compare(A, A).links
    assert {link.a.text for link in links} == {"The", "zookeeper", "did", "n't", "laugh", "at", "the", "film", "."}
    assert all(link.a == link.b and link.aligned == (link.a.text != ".") for link in links)
    assert links[0].a.text == "zookeeper"  # It has the most tokens


@pytest.mark.parametrize("method", get_args(Method))
def test_a_result_depends_on_neither_padding_nor_batch_mates_nor_the_order_of_its_texts(scorer, method, monkeypatch):
    monkeypatch.setattr(encoding, "PAIRS_AT_ONCE", 2)
    alone = scorer.compare(A, B, method)
    _, padded, swapped = scorer.compare_many(iter([(LONG, "Hi."), (A, B), (B, A)]), method)
    assert [padded.score, swapped.score] == pytest.approx([alone.score] * 2, abs=1e-5)
    words = [[word.text for word in spans] for spans in (alone.unmatched.a, padded.unmatched.a, swapped.unmatched.b)]
    assert words[0] == words[1] == words[2] != []


@pytest.mark.parametrize("family", ["distilbert", "roberta", "albert", "electra", "mpnet", "gpt2"])
def test_any_encoder_has_its_own_mean_pooled_cosine_broken_down(tiny_encoder, tmp_path, family):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "max_position_embeddings": 64}
    config = AutoConfig.for_model(family, vocab_size=len(tokenizer), **shape)
    torch.manual_seed(0)
    model = AutoModel.from_config(config).eval()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    means = [model(torch.tensor([tokenizer.encode(text)])).last_hidden_state.mean(1) for text in (A, B)]
    result = pellucid.RCMDScorer.load(tmp_path).compare(A, B, "mean_pooling")
    total = sum(link.score for link in result.links) + result.rest
    assert total == pytest.approx(torch.cosine_similarity(*means).item(), abs=1e-5)


def test_of_encoder_decoders_a_t5_lends_its_encoder_and_others_are_refused(tiny_generator, tmp_path):
    whole = AutoModel.from_pretrained(tiny_generator)
    if whole.config.model_type != "t5":
        with pytest.raises(InputError, match=f"{whole.config.model_type} encoder-decoder"):
            pellucid.RCMDScorer.load(tiny_generator)
        return
    tokenizer = AutoTokenizer.from_pretrained(tiny_generator)
    means = [whole.encoder(torch.tensor([tokenizer.encode(text)])).last_hidden_state.mean(1) for text in (A, B)]
    pellucid.RCMDScorer.load(tiny_generator).save(tmp_path / "saved")
    result = pellucid.RCMDScorer.load(tmp_path / "saved").compare(A, B, "mean_pooling")
    assert result.score == pytest.approx(torch.cosine_similarity(*means).item(), abs=1e-5)


@pytest.mark.parametrize("trim_offsets", [True, False])
def test_byte_level_tokens_all_reach_their_words(tiny_encoder, tmp_path, trim_offsets):
    text = "The naïve keeper 🙂 paid €5"
    pieces = ByteLevelBPETokenizer(trim_offsets=trim_offsets)
    pieces.train_from_iterator(["The keeper paid"] * 2, special_tokens=["<pad>"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, pad_token="<pad>")
    tokenizer.save_pretrained(tmp_path)
    AutoModel.from_config(AutoConfig.from_pretrained(tiny_encoder, vocab_size=len(tokenizer))).save_pretrained(tmp_path)
    result = pellucid.RCMDScorer.load(tmp_path).compare(text, text)
    assert {link.a.text for link in result.links if link.aligned} == {"The", "naïve", "keeper", "🙂", "paid", "€", "5"}
    # Only the three spaces that merge with no word belong to none.
    assert result.rest == pytest.approx(3 / len(tokenizer.encode(text)), abs=1e-5)


@pytest.mark.parametrize(
    ("a", "b", "unmatched"),
    [
        ("was approved", "was not approved", ["not"]),
        ("The plan was approved.", "The plan was not approved", ["not"]),
        ("She eats meat.", "She never eats meat.", ["never"]),
        ("We can refund your order.", "We can't refund your order.", ["n't"]),
        ("It has arrived.", "It hasn't arrived.", ["n't"]),
        ("He was paid but she was not told.", "He was not paid but she was not told.", ["not"]),
        ("Open on Monday", "Open on Monday and Tuesday", ["and", "Tuesday"]),
        ("It is 5 degrees.", "It is -5 degrees.", ["-"]),
        ("It rose by 5.", "It rose - by 5%!", ["%"]),
        ("She writes C.", "She writes C++.", ["+", "+"]),
        ("A man is repairing a bicycle.", "A man is fixing a bike.", []),
    ],
)
def test_the_default_model_finds_the_words_with_no_partner(minilm, a, b, unmatched):
    result = minilm.compare(a, b)
    assert ([word.text for word in result.unmatched.b], result.unmatched.a) == (unmatched, [])
    assert (f"No partner: {escape(', '.join(unmatched))}" in result._repr_html_()) == bool(unmatched)
    assert [word.text for word in minilm.align(a, b).unmatched.b] == unmatched


def test_the_default_model_gets_the_mean_pooled_score_that_mteb_publishes(minilm, mirror):
    pairs = read_semeval(sorted(mirror.glob("sts16/*.gs.*")))
    predicted = similarities(minilm, pairs, ["mean_pooling"])["mean_pooling"]
    assert 100 * spearmanr(predicted, [pair.score for pair in pairs]).statistic == pytest.approx(78.99, abs=0.05)


def test_the_default_model_aligns_given_chunks_across_a_change_of_order(minilm):
    a, b = "A small dog sleeps on the sofa", "On the couch a puppy naps at noon"
    left = [Span.of(a, *ends) for ends in [(0, 11), (12, 18), (19, 30)]]
    right = [Span.of(b, *ends) for ends in [(0, 12), (13, 20), (21, 25), (26, 33)]]
    result = minilm.align(a, b, iter(left), iter(right))
    partners = {match.a.text: match.b.text for match in result.matches}
    assert partners == {"A small dog": "a puppy", "sleeps": "naps", "on the sofa": "On the couch"}
    assert (result.unmatched.a, result.unmatched.b) == ([], right[3:])
    assert all(span.text in result._repr_html_() for span in left + right)


def test_the_window_is_the_encoders_own_unless_one_is_given(scorer, tiny_encoder, tmp_path):
    scorer.save(tmp_path / "saved")
    loaded = [pellucid.RCMDScorer.load(tiny_encoder), pellucid.RCMDScorer.load(tmp_path / "saved", max_tokens=256)]
    assert [loaded_scorer.encoder.max_tokens for loaded_scorer in loaded] == [512, 256]


def test_a_long_text_is_encoded_in_windows_and_its_last_word_finds_its_partner(tiny_encoder):
    scorer, first, second = pellucid.RCMDScorer.load(tiny_encoder, max_tokens=8), "The film is good.", "A long book."
    read = scorer.encoder.read([f"{first} {second}", first, second])
    whole, *parts = (encoded.vectors for encoded in read.values())
    assert torch.allclose(whole, torch.cat(parts), atol=1e-5)
    result = scorer.compare(f"{first} {second}", second)
    assert result.unread.a == []
    assert (Span("book", 25, 29), Span("book", 7, 11)) in [(link.a, link.b) for link in result.links if link.aligned]


def test_texts_that_are_too_long_to_compare_are_refused(tiny_encoder):
    scorer = pellucid.RCMDScorer.load(tiny_encoder)
    with pytest.raises(InputError, match="the limit for comparing is 5,000"):
        scorer.compare("good " * 6000, A)
    with pytest.raises(InputError, match="Use the method rcmd"):
        scorer.compare("good " * 1100, "film " * 1100, "mean_pooling")


def test_centring_removes_what_all_of_an_encoders_words_share(tiny_encoder):
    scorer = pellucid.RCMDScorer.load(tiny_encoder)
    scorer.alignment = AlignmentSettings(depths=(1,))
    before = scorer.align(A, B).matches
    shifted = pellucid.RCMDScorer.load(tiny_encoder)
    shifted.alignment = scorer.alignment
    shifted.backbone.model.encoder.layer[-1].output.LayerNorm.bias.data += 10
    after = shifted.align(A, B).matches
    assert [pair.cosine for pair in after] == pytest.approx([pair.cosine for pair in before], abs=1e-4)
    shifted.alignment = AlignmentSettings(depths=(1,), centre=False)
    assert min(pair.cosine for pair in shifted.align(A, B).matches) > 0.98 > min(pair.cosine for pair in before)


def test_an_untrained_head_changes_nothing(scorer, tiny_encoder):
    with_head = pellucid.RCMDScorer(load_encoder(tiny_encoder), RCMDSettings(head=True))
    assert with_head.compare(A, B).score == pytest.approx(scorer.compare(A, B).score)


def test_bad_input_is_named(scorer):
    for call, message in [
        (lambda: scorer.compare(A, ""), "second text is empty"),
        (lambda: scorer.compare(A, B, "cosine"), "Choose from: rcmd, mean_pooling, exact, sinkhorn, unbalanced"),
        (lambda: scorer.compare_many([(A, B), (None, B)]), "first text at position 2 must be a string"),
        (lambda: scorer.compare_many(["ab", "cd"]), "position 1 is not a pair"),
        (lambda: scorer.compare_many(None), "list of pairs"),
        (lambda: scorer.align(A, B, [Span("film", 0, 4)]), "not a span of its text"),
        (lambda: scorer.align(A, B, None, ["film"]), "not a span of its text"),
        (lambda: scorer.align(A, B, [Span.of(A, 4, 999)]), "not a span of its text"),
        (lambda: scorer.align(A, B, [Span.of(A, 4, -1)]), "not a span of its text"),
        (lambda: scorer.align(A, B, Span.of(A, 0, 3)), "list of spans"),
        (lambda: scorer.compare(A, "caf\udce9"), "second text has half of a character at offset 3"),
        (lambda: setattr(scorer, "alignment", {"threshold": 0.3}), "takes a pellucid.AlignmentSettings"),
        (lambda: pellucid.RCMDScorer.load(max_tokens=0), "whole number"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    assert (scorer.compare_many([]), scorer.align(A, B, []).matches) == ([], [])
    with pytest.raises(ValueError, match="should be a number"):
        AlignmentSettings(sharing_threshold=False)
