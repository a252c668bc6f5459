import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoTokenizer

from pellucid.focus.judges import adherence, bert_scores, fluency_surprisals, repetition, rouge_scores
from pellucid.models.backbones import Backbone, load_encoder


def test_rouge_is_the_stemmed_f1():
    (scores,) = rouge_scores(["cats sleep"], ["the cat sleeps"])
    assert scores == pytest.approx({"rouge1": 0.8, "rouge2": 2 / 3, "rougeL": 0.8})


def test_bertscore_is_one_for_the_target_itself_and_zero_for_nothing(tiny_encoder):
    judge = load_encoder(tiny_encoder)
    same, empty, other = bert_scores(judge, 1, ["a good film", "", "the plot"], ["a good film"] * 3)
    assert (same, empty) == pytest.approx((1, 0), abs=1e-5)
    assert 0 < other < 0.99


def test_bertscore_is_the_standard_metric_under_roberta():
    tokenizer, shape = AutoTokenizer.from_pretrained("FacebookAI/roberta-base"), {"num_attention_heads": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model("roberta", vocab_size=len(tokenizer), hidden_size=8, num_hidden_layers=2, **shape)
    model, texts = AutoModel.from_config(config).eval(), ["Unbelievable weather today.", "It is raining"]

    def f1(prefix):
        """Zhang et al. 2020: each token's best cosine, where <s> and </s> can be partners but have no weight."""
        read = (model(**tokenizer(prefix + text, return_tensors="pt"), output_hidden_states=True) for text in texts)
        x, y = (torch.nn.functional.normalize(output.hidden_states[1][0]) for output in read)
        precision, recall = ((x @ y.T).amax(side)[1:-1].mean().item() for side in (1, 0))
        return 2 * precision * recall / (precision + recall)

    (score,) = bert_scores(Backbone(model, tokenizer, ""), 1, texts[:1], texts[1:])
    assert score == pytest.approx(f1(" "), abs=1e-5)
    assert score != pytest.approx(f1(""), abs=1e-3)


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
