"""Models in the shapes of the paper preset's backbones, with random weights. They cost as much, and need no network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, PreTrainedTokenizerFast

SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}


def _both_sides(**sizes: int) -> dict[str, int]:
    return {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}


SHAPES: dict[str, dict[str, Any]] = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514},
    "bart": {"d_model": 768, "decoder_start_token_id": 2, **_both_sides(layers=6, attention_heads=12, ffn_dim=3072)},
    "blenderbot": {"d_model": 1280, "encoder_layers": 2, "decoder_layers": 12, **_both_sides(ffn_dim=5120)},
}
"""How BERT-base, RoBERTa-base, BART-base and Blenderbot-400M differ from their families' defaults."""


def save_random_model(family: str, words: Sequence[str], folder: Path) -> Path:
    """Its tokenizer makes one token of each word, and knows as many as the model has room for."""
    config = AutoConfig.for_model(family, bos_token_id=0, pad_token_id=1, eos_token_id=2, **SHAPES[family])
    tokens = [*SPECIAL.values(), *words][: config.vocab_size]
    tokenizer = Tokenizer(models.WordLevel({token: n for n, token in enumerate(tokens)}, unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="<s>", **SPECIAL).save_pretrained(folder)
    (AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModel).from_config(config).save_pretrained(folder)
    return folder
