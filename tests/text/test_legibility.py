import pytest
from transformers import AutoTokenizer

from pellucid.text.legibility import legibility_warning
from pellucid.text.subwords import split_subwords

MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "google/flan-t5-small", "distilbert/distilgpt2"]


@pytest.fixture(scope="module", params=MODELS)
def warning(request):
    tokenizer = AutoTokenizer.from_pretrained(request.param)
    return lambda text: legibility_warning(tokenizer, {"text": text}, split_subwords(tokenizer, [text], 99)[0].unknown)


@pytest.mark.parametrize(
    "text", ["这部电影非常无聊，浪费时间。", "สะพานปิดแล้ว", "स्कूल खुला है।", "🙂🎉🎂", "다리가 닫혔다"]
)
def test_an_english_model_can_read_little_of_other_scripts(warning, text):
    assert warning(text).startswith("The model can read little of the text")


@pytest.mark.parametrize(
    "text", ["A naïve café in São Paulo 🙂", "Tokyo (東京) is a large city.", "Order XQZ-4471 “failed”."]
)
def test_a_few_strange_characters_get_no_warning(warning, text):
    assert warning(text) is None
