import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from pellucid.focus.judges import adherence, bert_scores, fluency_surprisals, repetition, rouge_scores
from pellucid.models.backbones import Backbone, load_encoder


def test_rouge_is_the_stemmed_f1():
    (scores,) = rouge_scores(["cats sleep"], ["the cat sleeps"])
    assert scores == pytest.approx({"rouge1": 0.8, "rouge2": 2 / 3, "rougeL": 0.8})


def test_bertscore_is_one_for_the_target_itself_and_zero_for_nothing(tiny_encoder):
    judge = load_encoder(tiny_encoder)
    judge.tokenizer.model_max_length = 64
    same, empty, other = bert_scores(judge, 1, ["a good film", "", "the plot"], ["a good film"] * 3)
    assert (same, empty) == pytest.approx((1, 0), abs=1e-5)
    assert 0 < other < 0.99


def test_fluency_is_the_language_models_own_loss_whatever_the_padding(tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder, eos_token="[SEP]")
    config = AutoConfig.for_model("gpt2", vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=2)
    model = AutoModelForCausalLM.from_config(config).eval()
    ids = torch.tensor([tokenizer.convert_tokens_to_ids(["[SEP]", "good", "[SEP]"])])
    rows = fluency_surprisals(Backbone(model, tokenizer, ""), ["good", "the film is long", ""])
    assert rows[0] == pytest.approx([2 * model(ids, labels=ids).loss.item(), 2], abs=1e-4)
    assert rows[:, 1].tolist() == [2, 5, 1]


def test_an_output_adheres_if_its_nearest_sentence_is_highlighted(pair):
    outputs = ["a funny, warm film", "a long film", "funny film", "the end"]
    assert [adherence(pair[1], output) for output in outputs] == [1, 0, 0.5, 0]


def test_repetition_counts_pairs_of_words_that_came_before():
    assert [repetition(text) for text in ("I row, I row a lot.", "I row.", "")] == pytest.approx([0.2, 0, 0])
