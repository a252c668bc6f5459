import pytest
import torch
from transformers import AutoTokenizer, RobertaConfig, RobertaForMaskedLM

from pellucid.aoa.pretrained import PretrainedModel
from pellucid.aoa.settings import PretrainedSettings
from pellucid.corpora.cloze import Question
from pellucid.errors import InputError


def question(context, query, candidates):
    return Question([context.split()], query.split(), "", candidates)


def plainly(model, text, words):
    tokenizer = model.backbone.tokenizer
    ids = tokenizer(text, return_tensors="pt").input_ids
    with torch.no_grad():
        (row,) = model.backbone.model(ids).logits[ids == tokenizer.mask_token_id].log_softmax(1)
    return pytest.approx(row[tokenizer.convert_tokens_to_ids(words)].tolist(), abs=1e-4)


def test_a_batch_scores_each_blank_as_the_model_does_on_the_plain_text(tiny_filler):
    model = PretrainedModel(PretrainedSettings(backbone=tiny_filler))
    questions = [
        question("`` The film is n't good . ''", "The XXXXX -LRB- a story -RRB- .", ["film", "story"]),
        question("Zoe met Qat .", "XXXXX saw Zoe .", ["Zoe", "Qat"]),
    ]
    assert model.log_probabilities(questions) == [
        plainly(model, '"The film isn\'t good." The [MASK] (a story).', ["film", "story"]),
        plainly(model, "z met q. [MASK] saw z.", ["z", "q"]),
    ]


def test_the_window_keeps_the_blank_and_what_is_nearest(tiny_filler):
    model = PretrainedModel(PretrainedSettings(backbone=tiny_filler, max_tokens=7))
    long = question("a b c d e", "f XXXXX g h i j k", ["a"])
    assert model.log_probabilities([long]) == [plainly(model, "e f [MASK] g h", ["a"])]


def test_a_mask_token_in_the_text_is_only_text(tiny_filler):
    model = PretrainedModel(PretrainedSettings(backbone=tiny_filler))
    written = question("[MASK] [SEP]", "XXXXX", ["a"])
    assert model.log_probabilities([written]) == [plainly(model, "[ mask ] [ sep ] [MASK]", ["a"])]


def test_a_model_with_no_layer_for_filling_blanks_is_refused():
    with pytest.raises(InputError, match="not saved as a masked language model"):
        PretrainedModel(PretrainedSettings(backbone="sentence-transformers/all-MiniLM-L6-v2"))


def test_a_tokenizer_that_reads_spaces_gets_them_and_a_stand_in_is_never_a_common_word(tmp_path):
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    tokenizer.save_pretrained(tmp_path)
    shape = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(tokenizer), initializer_range=1.0, **shape)).save_pretrained(
        tmp_path
    )
    model = PretrainedModel(PretrainedSettings(backbone=str(tmp_path)))
    asked = question("Mia met Iwanich and Ōta .", "Then XXXXX 's horse ran .", ["Mia", "Iwanich", "Ōta"])
    expected = plainly(model, "Mia met Sam and Alex. Then<mask>'s horse ran.", ["ĠMia", "ĠSam", "ĠAlex"])
    assert model.log_probabilities([asked]) == [expected]
