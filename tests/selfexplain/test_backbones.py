"""BERT, RoBERTa and XLNet, as tiny random models with their own kinds of tokenizer."""

import string

import pytest
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

import pellucid
from pellucid.selfexplain.audit.integrated_gradients import integrated_gradients
from pellucid.selfexplain.deletion.explained import log_odds
from pellucid.selfexplain.encoding import encode

TEXT = "The plot isn't thin, and the cast is wonderful."
TEXTS = ["Dull.", TEXT, f"{TEXT} Go and see it."]


def save_roberta(folder, texts):
    trained = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    trained.train_from_iterator(texts, vocab_size=500, special_tokens=special, show_progress=False)
    trained.save_model(str(folder))
    tokenizer = transformers.RobertaTokenizer.from_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    return tokenizer, transformers.RobertaModel(transformers.RobertaConfig(vocab_size=len(tokenizer), **shape))


def save_xlnet(_, texts):
    special = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "<eod>", "<eop>"]
    words = sorted({f"▁{word}" for text in texts for word in text.split() if word.isalpha() and len(word) > 1})
    pieces = [*special, "▁", *string.ascii_letters, *string.punctuation, *words]
    tokenizer = transformers.XLNetTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    shape = {"d_model": 32, "n_layer": 2, "n_head": 2, "d_inner": 64, "initializer_range": 0.2}
    return tokenizer, transformers.XLNetModel(transformers.XLNetConfig(vocab_size=len(tokenizer), **shape))


@pytest.fixture(scope="module", params=["bert", "roberta", "xlnet"])
def family(request):
    return request.param


@pytest.fixture(scope="module")
def model(family, train, teach, examples, tiny_encoder, tmp_path_factory):
    folder = tiny_encoder
    if family != "bert":
        folder = tmp_path_factory.mktemp(family)
        torch.manual_seed(0)
        for part in {"roberta": save_roberta, "xlnet": save_xlnet}[family](folder, [e.parse.text for e in examples]):
            part.save_pretrained(folder)
    return teach(train(1, encoder=folder), 1, [example.parse for example in examples[:4]])


def test_the_sentence_vector_is_the_sentence_tokens_under_the_models_own_padding(model, family):
    tokenizer, encoder = model.backbone.tokenizer, model.backbone.model
    assert tokenizer.padding_side == ("left" if family == "xlnet" else "right")
    batch = tokenizer(TEXTS, padding=True, return_token_type_ids=False, return_tensors="pt").to(encoder.device)
    place = -1 if family == "xlnet" else 0
    assert (batch["input_ids"][:, place] == tokenizer.cls_token_id).all()
    expected = encoder(**batch).last_hidden_state[:, place]
    torch.testing.assert_close(
        encode(model.backbone, model.plain.tokenise(TEXTS)).sentence, expected, atol=1e-4, rtol=0
    )


def test_a_phrases_tokens_spell_it(model):
    (text,) = model.prepare(model.parser.parse(["The cast is wonderful."]))
    for phrase, positions in text.phrases.items():
        spelt = model.backbone.tokenizer.decode([text.subwords.ids[position] for position in positions])
        assert spelt.lower().replace(" ", "") == phrase.text.lower().replace(" ", "")


@pytest.mark.parametrize("ranking", ["predicted_deletion", "lil"])
def test_a_result_does_not_depend_on_padding_or_batch_mates(model, ranking):
    texts = model.prepare(model.parser.parse(TEXTS))
    (alone,), batched = model.read(texts[1:2], ranking), model.read(texts, ranking)[1]
    torch.testing.assert_close(batched.logits, alone.logits, atol=1e-4, rtol=0)
    assert [p.score for p in batched.phrases] == pytest.approx([p.score for p in alone.phrases], abs=1e-5)
    first, second = ([concept.score for concept in row] for row in model.nearest_concepts([alone, batched], "words"))
    assert first == pytest.approx(second, abs=1e-5)


def test_a_saved_classifier_gives_the_same_result_from_another_folder(model, tmp_path):
    model.save(tmp_path / "a")
    loaded = pellucid.SelfExplainClassifier.load((tmp_path / "a").rename(tmp_path / "b"))
    parses = model.parser.parse(TEXTS)
    model.name = str(tmp_path / "b")
    assert loaded.classify_parsed(parses, verify=1) == model.classify_parsed(parses, verify=1)


def test_integrated_gradients_of_the_words_add_up_to_the_change_from_a_blank_text(model):
    (text,) = model.prepare(model.parser.parse(["The cast is wonderful"]))
    encoder, tokenizer = model.backbone.model, model.backbone.tokenizer
    special = torch.tensor([start == end for start, end in text.subwords.offsets])
    ids = torch.tensor([text.subwords.ids])
    both = torch.cat([ids, ids.where(special, tokenizer.mask_token_id or tokenizer.pad_token_id)]).to(encoder.device)
    tokens = encoder(inputs_embeds=encoder.get_input_embeddings()(both)).last_hidden_state
    logits = model.layers.label_logits(tokens[:, text.subwords.ids.index(tokenizer.cls_token_id)])
    whole, blank = log_odds(logits, logits[0].argmax().expand(2)).tolist()
    scores = integrated_gradients(model.plain, text, 200, "mask" if tokenizer.mask_token_id else "pad")
    assert sum(span.score for span in scores if " " not in span.text) == pytest.approx(whole - blank, rel=0.02)
