import pytest
from transformers import AutoTokenizer

from pellucid.text.spans import Span
from pellucid.text.subwords import split_subwords


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    return AutoTokenizer.from_pretrained(tiny_encoder)


def test_a_span_maps_to_its_own_tokens_and_never_to_special_ones(tokenizer):
    (subwords,) = split_subwords(tokenizer, ["the zqx film"], 20)
    assert subwords.positions(Span("zqx", 4, 7)) == [2, 3, 4]
    assert subwords.positions(Span("the zqx film", 0, 12)) == [1, 2, 3, 4, 5]
    assert subwords.unknown == subwords.unread == []


def test_unknown_and_unread_text_is_listed(tokenizer):
    (subwords,) = split_subwords(tokenizer, ["the 🙂 film is the end  "], 5)
    assert subwords.unknown == [Span("🙂", 4, 5)]
    assert subwords.unread == [Span("is the end", 11, 21)]
