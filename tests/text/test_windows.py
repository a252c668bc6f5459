import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from pellucid.text.subwords import split_subwords
from pellucid.text.windows import split_windows, unknown_in

PIECES = [
    "The film is good.",
    "good",
    " ",
    "\u00a0",
    "\n\n",
    "🙂",
    "👩‍👩‍👧",
    "cafe\u0301",
    "東京",
    "[SEP]",
    "</s>",
    "(",
    "x" * 90,
]


@pytest.fixture(scope="module", params=["", "google/flan-t5-small", "distilbert/distilgpt2"])
def tokenizer(request, tiny_encoder):
    """WordPiece, SentencePiece and byte pairs. The sample pipeline uses the same two models."""
    return AutoTokenizer.from_pretrained(request.param or tiny_encoder)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).filter(str.strip))
def test_windows_read_every_character_once_with_exact_offsets(tokenizer, text):
    (windows,) = split_windows(tokenizer, [text], 12)
    assert "".join("".join(window.span.text for window in windows).split()) == "".join(text.split())
    assert not any(window.subwords.unread for window in windows)
    for span in [*(window.span for window in windows), *unknown_in(windows)]:
        assert text[span.start : span.end] == span.text


def test_a_window_ends_with_a_sentence_if_it_can(tokenizer):
    (windows,) = split_windows(tokenizer, ["The film is good. " * 5], 14)
    assert [window.span.text.count("The film is good.") for window in windows] == [2, 2, 1]


def test_a_literal_separator_is_never_the_models_own(tokenizer):
    (plain, literal) = split_subwords(tokenizer, ["a", "a [SEP] b </s> c <|endoftext|> <pad>"], 64)
    special = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id} or {tokenizer.eos_token_id}
    assert [token for token in literal.ids if token in special] == [token for token in plain.ids if token in special]
