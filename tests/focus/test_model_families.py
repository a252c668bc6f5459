"""Attribution on encoder-decoders that are built unlike T5 and BART, against each model's own loss."""

from types import SimpleNamespace

import pytest
import torch
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    BertConfig,
    ByT5Tokenizer,
    EncoderDecoderConfig,
    MBartTokenizer,
)

import pellucid
from pellucid.errors import InputError
from pellucid.focus.examples import FocusExample
from pellucid.focus.tokens import read_target
from pellucid.models.backbones import Backbone

TARGET, FIRST_SENTENCE = "long film", slice(1, 6)


def configure(family, vocabulary):
    ids = {"vocab_size": vocabulary, "pad_token_id": 0, "eos_token_id": 3}
    bert = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16, **ids}
    bert["initializer_range"] = 0.3
    if family == "bert2bert":
        return EncoderDecoderConfig.from_encoder_decoder_configs(
            BertConfig(**bert), BertConfig(**bert), decoder_start_token_id=2, pad_token_id=0
        )
    if family == "t5gemma":
        side = bert | {"num_key_value_heads": 2, "head_dim": 8}
        return AutoConfig.for_model(family, encoder=side, decoder=dict(side), vocab_size=vocabulary)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    sides = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sizes.items()}
    return AutoConfig.for_model(family, d_model=16, init_std=0.3, scale_embedding=True, **sides, **ids)


@pytest.mark.filterwarnings("ignore:Version v4.12.0 introduces")
@pytest.mark.parametrize("family", ["pegasus", "mbart", "bert2bert", "t5gemma"])
def test_scores_follow_the_models_own_loss(family, tiny_encoder, source):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    torch.manual_seed(0)
    model = AutoModelForSeq2SeqLM.from_config(configure(family, len(tokenizer))).eval()
    settings = pellucid.FocusSettings(max_source_tokens=40, max_target_tokens=6)
    generator = pellucid.FocusGenerator(Backbone(model, tokenizer, family), settings)
    ids, labels = (tokenizer(text, return_tensors="pt")["input_ids"] for text in (source, TARGET))

    def log_probability(ids):
        logits = model(input_ids=ids, attention_mask=(ids != 0).long(), labels=labels).logits[0]
        return logits.log_softmax(1).gather(1, labels.T).sum()

    def first(method):
        return min(generator.attribute(source, TARGET, method=method).sentences, key=lambda span: span.start).score

    ablated, embedded = ids.clone(), []
    ablated[0, FIRST_SENTENCE] = 0
    with model.get_encoder().get_input_embeddings().register_forward_hook(lambda *call: embedded.append(call[2])):
        whole = log_probability(ids)
    (gradient,) = torch.autograd.grad(whole, embedded[0])
    assert first("loo") == pytest.approx((whole - log_probability(ablated)).item(), abs=1e-4)
    assert first("gradient_norm") == pytest.approx(gradient[0, FIRST_SENTENCE].norm(dim=1).sum().item(), rel=1e-3)
    assert 0 < first("attention") < 2 * labels.numel()  # Each of two heads has one unit for each target token
    assert generator.steer(source).method == "unsteered"


def test_a_translation_is_marked_with_its_own_language():
    tokenizer = MBartTokenizer(src_lang="en_XX", tgt_lang="ro_RO")
    model = SimpleNamespace(config=AutoConfig.for_model("mbart"))
    target = read_target(Backbone(model, tokenizer, ""), FocusExample("", "da", []), pellucid.FocusSettings())
    assert tokenizer.convert_ids_to_tokens(target.ids)[-1] == "ro_RO"


def test_a_tokenizer_without_offsets_is_refused(tmp_path):
    ByT5Tokenizer().save_pretrained(tmp_path)
    AutoConfig.for_model("t5").save_pretrained(tmp_path)
    with pytest.raises(InputError, match="ByT5Tokenizer cannot say which characters"):
        pellucid.FocusGenerator.load(tmp_path)
