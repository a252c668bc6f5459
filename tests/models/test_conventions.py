"""Pellucid's prediction is the model's own, whatever its architecture and its tokenizer's settings."""

import pytest
import torch
from tokenizers import processors
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from pellucid import FocusGenerator, PostHocClassifier, RCMDScorer
from pellucid.errors import InputError
from pellucid.selfexplain.deletion.measuring import without

POSITIONS = 48
LAYER = {"num_hidden_layers": 1, "num_attention_heads": 2, "hidden_size": 16}
BERT = LAYER | {"intermediate_size": 16, "max_position_embeddings": POSITIONS}
BART = {"d_model": 16, "init_std": 0.5, "max_position_embeddings": POSITIONS} | {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in [("layers", 1), ("attention_heads", 2), ("ffn_dim", 16)]
}
FIRST, LAST, BARE = "[CLS] $A [SEP]", "$A [SEP] [CLS]:2", "$A"
PAIRED = {FIRST: "[CLS] $A [SEP] $B:1 [SEP]:1", LAST: "$A [SEP] $B:1 [SEP]:1 [CLS]:2", BARE: "$A $B"}
ARCHITECTURES = {
    "albert": (FIRST, BERT | {"embedding_size": 8}),
    "bart": (FIRST, BART),
    "bert": (FIRST, BERT),
    "bloom": (BARE, LAYER),
    "convbert": (FIRST, BERT | {"embedding_size": 16}),
    "deberta-v2": (FIRST, BERT | {"pooler_hidden_size": 16}),
    "distilbert": (FIRST, LAYER | {"hidden_dim": 16, "max_position_embeddings": POSITIONS}),
    "electra": (FIRST, BERT | {"embedding_size": 8}),
    "fnet": (FIRST, BERT),
    "gpt2": (BARE, LAYER | {"n_positions": POSITIONS}),
    "llama": (BARE, BERT),
    "modernbert": (FIRST, BERT | {"classifier_pooling": "mean", "cls_token_id": 2, "sep_token_id": 3}),
    "mpnet": (FIRST, BERT),
    "roberta": (FIRST, BERT),
    "t5": (FIRST, {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}),
    "xlnet": (LAST, {"d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 16}),
}
WITH_SEGMENTS = {"albert", "bert", "convbert", "electra", "fnet", "xlnet"}
SETTINGS = {
    "plain": {},
    "left_padding": {"padding_side": "left"},
    "left_truncation": {"truncation_side": "left"},
    "markers": {"additional_special_tokens": ["[E1]", "[/E1]"]},
    "no_pad_token": {"pad_token": None},
}
TEXTS = ["Good.", "The [E1] film [/E1] is good.", "The book is long, but the music is good.", "The film is long."]


def build(encoder, architecture, kind=AutoModelForSequenceClassification, setting="plain", **more):
    template, sizes = ARCHITECTURES[architecture]
    names = ["input_ids", "attention_mask", *["token_type_ids"] * (architecture in WITH_SEGMENTS)]
    tokenizer = AutoTokenizer.from_pretrained(encoder, model_input_names=names, **SETTINGS[setting])
    tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
        template, PAIRED[template], special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    padding = None if setting == "no_pad_token" and template == BARE else int(architecture == "roberta")
    ids = {"vocab_size": len(tokenizer), "pad_token_id": padding, "bos_token_id": 2, "eos_token_id": 3}
    config = AutoConfig.for_model(architecture, initializer_range=0.5, num_labels=3, **ids | sizes | more)
    torch.manual_seed(0)
    return kind.from_config(config).eval(), tokenizer


def saved(folder, model, tokenizer):
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@torch.no_grad()
def own_probabilities(model, tokenizer, *texts):
    inputs = tokenizer(*([text] for text in texts), return_tensors="pt")
    return dict(zip(model.config.id2label.values(), model(**inputs).logits[0].softmax(0).tolist(), strict=True))


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_prediction_is_the_models_own_alone_and_in_a_batch(
    tiny_encoder, chart_parser, tmp_path, architecture, setting
):
    model, tokenizer = build(tiny_encoder, architecture, setting=setting)
    classifier = PostHocClassifier.load(saved(tmp_path, model, tokenizer))
    classifier.parser = chart_parser
    pair = classifier.classify(TEXTS[1], TEXTS[2])
    assert pair.probabilities == pytest.approx(own_probabilities(model, tokenizer, TEXTS[1], TEXTS[2]), abs=1e-4)
    results = [classifier.classify(TEXTS[1]), *classifier.classify_many(TEXTS)]
    assert len({round(result.output, 4) for result in results}) == len(TEXTS)
    for result in results:
        assert result.probabilities == pytest.approx(own_probabilities(model, tokenizer, result.text), abs=1e-4)
        for phrase in result.phrases:
            after = own_probabilities(model, tokenizer, without(result.text, [phrase]))[result.label]
            assert phrase.probability_without == pytest.approx(after, abs=1e-4)
            assert setting != "markers" or "E1" not in phrase.text


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_window_is_as_long_as_the_model_can_read(tiny_encoder, architecture):
    model, tokenizer = build(tiny_encoder, architecture)
    window = PostHocClassifier.from_model(model, tokenizer).max_tokens
    expected = {"roberta": POSITIONS - 2, "mpnet": POSITIONS - 2, "bloom": 2048, "t5": 2048, "xlnet": 2048}
    assert window == expected.get(architecture, POSITIONS)
    ids = torch.tensor([[5] * (min(window, 100) - 1) + [3]])
    assert model(input_ids=ids).logits.isfinite().all()
    if architecture in ("roberta", "mpnet"):
        with pytest.raises((IndexError, RuntimeError)):
            model(input_ids=torch.tensor([[5] * (window + 1)]))


def test_a_model_with_a_long_window_reads_a_long_text_at_once(tiny_encoder, chart_parser):
    model, tokenizer = build(tiny_encoder, "bert", max_position_embeddings=1024)
    classifier, passes = PostHocClassifier.from_model(model, tokenizer), []
    classifier.parser, text = chart_parser, "The book is long. " * 60 + "The film is good. " * 60
    with model.register_forward_hook(lambda _, __, output: passes.append(len(output.logits))):
        result = classifier.classify(text)
    assert result.windows == 1
    assert result.probabilities == pytest.approx(own_probabilities(model, tokenizer, text), abs=1e-4)
    assert sum(passes) < 300
    after = own_probabilities(model, tokenizer, without(text, result.phrases[:1]))[result.label]
    assert result.phrases[0].probability_without == pytest.approx(after, abs=1e-4)


@pytest.mark.parametrize(
    "architecture", ["bert", "convbert", "fnet", "gpt2", "llama", "modernbert", "mpnet", "roberta"]
)
def test_a_comparison_uses_the_models_own_vectors_in_any_batch(tiny_encoder, tmp_path, architecture):
    model, tokenizer = build(tiny_encoder, architecture, AutoModel, "left_padding")
    scorer = RCMDScorer.load(saved(tmp_path, model, tokenizer))
    pairs = [(TEXTS[0], text) for text in TEXTS]
    for (a, b), result in zip(pairs, scorer.compare_many(pairs, "mean_pooling"), strict=True):
        x, y = (model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in (a, b))
        assert result.score == pytest.approx(torch.cosine_similarity(x, y, dim=0).item(), abs=1e-4)


def test_the_start_of_a_long_text_is_kept_whichever_side_the_tokenizer_cuts(tiny_encoder):
    text, scores = "The film is good. " * 3 + "The book is long. " * 12, []
    for setting in ("plain", "left_truncation"):
        scorer = RCMDScorer.from_model(*build(tiny_encoder, "bert", AutoModel, setting))
        scores.append(scorer.compare(text, "The film is good.").score)
        generator = FocusGenerator.from_model(*build(tiny_encoder, "bart", AutoModelForSeq2SeqLM, setting))
        assert generator.attribute(text, "Good.").unread[0].end == len(text.rstrip())
    assert scores[0] == scores[1]


def test_each_side_of_a_generator_has_its_own_window(tiny_encoder):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    sizes = {key: value for key, value in BART.items() if "position" not in key} | {"attention_window": 4}
    sides = {"max_encoder_position_embeddings": 4096, "max_decoder_position_embeddings": 64}
    config = AutoConfig.for_model("led", vocab_size=len(tokenizer), pad_token_id=0, **sizes, **sides)
    settings = FocusGenerator.from_model(AutoModelForSeq2SeqLM.from_config(config), tokenizer).settings
    assert (settings.max_source_tokens, settings.max_target_tokens) == (4096, 64)


def test_a_marker_is_kept_beside_a_separator_that_stays_text(tiny_encoder, chart_parser, caplog):
    model, tokenizer = build(tiny_encoder, "bert", setting="markers")
    classifier, seen = PostHocClassifier.from_model(model, tokenizer), []
    classifier.parser = chart_parser
    with model.register_forward_pre_hook(
        lambda _, __, named: seen.extend(named["input_ids"].tolist()), with_kwargs=True
    ):
        classifier.classify("[E1] good [SEP] film")
    assert all(ids.count(tokenizer.sep_token_id) == 1 for ids in seen)
    assert all(tokenizer.convert_tokens_to_ids("[E1]") in ids for ids in seen)
    assert "text_pair" in caplog.text


@pytest.mark.parametrize("special", [True, False])
def test_markers_that_are_added_after_a_first_use_are_kept_whole(tiny_encoder, chart_parser, special):
    model, tokenizer = build(tiny_encoder, "bert")
    PostHocClassifier.from_model(model, tokenizer)
    tokenizer.add_tokens(["[E1]", "[/E1]"], special_tokens=special)
    with pytest.raises(InputError, match="added tokens that the model lacks"):
        PostHocClassifier.from_model(model, tokenizer)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    classifier = PostHocClassifier.from_model(model, tokenizer)
    classifier.parser = chart_parser
    result = classifier.classify(TEXTS[1])
    assert result.probabilities == pytest.approx(own_probabilities(model, tokenizer, TEXTS[1]), abs=1e-4)
    assert not any("E1" in phrase.text for phrase in result.phrases)


def test_a_model_in_memory_keeps_its_layers_and_type(tiny_encoder, chart_parser):
    model, tokenizer = build(tiny_encoder, "gpt2")
    layers = list(map(type, model.bfloat16().modules()))
    classifier = PostHocClassifier.from_model(model.train(), tokenizer)
    classifier.parser = chart_parser
    own = own_probabilities(model, tokenizer, TEXTS[3])
    assert classifier.classify(TEXTS[3]).probabilities == pytest.approx(own, abs=0.01)
    assert (list(map(type, model.modules())), model.dtype, model.training) == (layers, torch.bfloat16, False)


@pytest.mark.parametrize(
    ("kind", "message"), [(PostHocClassifier, "gives no label"), (FocusGenerator, "no encoder-decoder")]
)
def test_a_model_of_another_kind_is_refused(tiny_encoder, kind, message):
    model, tokenizer = build(tiny_encoder, "bert", AutoModel)
    with pytest.raises(InputError, match=message):
        kind.from_model(model, tokenizer)
    with pytest.raises(InputError, match="not a str"):
        kind.from_model("bert", tokenizer)
