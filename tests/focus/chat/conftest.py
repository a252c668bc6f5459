"""Tiny random chat models of each family, with a byte-level tokenizer and a chat template."""

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

from pellucid import FocusGenerator

TEMPLATE = (
    "{% for turn in messages %}<|start|>{{ turn.role }}\n{{ turn.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "max_position_embeddings": 400}
GROUPED = SIZES | {"intermediate_size": 32, "num_key_value_heads": 2}
SLIDING = GROUPED | {"head_dim": 8, "sliding_window": 12, "layer_types": ["sliding_attention", "full_attention"]}
FAMILIES = {"llama": GROUPED, "qwen2": GROUPED, "gemma3_text": SLIDING, "phi3": GROUPED, "gpt2": SIZES}


@pytest.fixture(scope="session")
def build(root):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    options = {"special_tokens": ["<|end|>", "<|start|>"], "initial_alphabet": pre_tokenizers.ByteLevel.alphabet()}
    backend.train([str(root / "data/sample/reviews/train.tsv")], trainers.BpeTrainer(vocab_size=900, **options))

    def build(family="llama", attention="sdpa", **more):
        tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, eos_token="<|end|>")
        tokenizer.chat_template = None if family == "gpt2" else TEMPLATE
        ids = {"vocab_size": len(tokenizer), "bos_token_id": 1, "eos_token_id": 0, "pad_token_id": None}
        ids["tie_word_embeddings"] = False  # Or a random model only repeats its last token
        config = AutoConfig.for_model(family, initializer_range=0.3, **ids | FAMILIES.get(family, SLIDING) | more)
        torch.manual_seed(0)
        model = AutoModelForCausalLM.from_config(config, attn_implementation=attention)
        generator = FocusGenerator.from_model(model, tokenizer)
        generator.settings = generator.settings.model_copy(update={"max_target_tokens": 8})
        return generator

    return build


@pytest.fixture(params=[(family, attention) for family in FAMILIES for attention in ("sdpa", "eager")], ids="-".join)
def any_family(request, build):
    return build(*request.param)


@pytest.fixture
def llama(build):
    return build()


@pytest.fixture(scope="session")
def own_prompt():
    """A prompt's ids as the model's makers would write them."""

    def own_prompt(generator, message, system=()):
        tokenizer = generator.backbone.tokenizer
        if not tokenizer.chat_template:
            return tokenizer(f"Text: {message}\nAnswer:")["input_ids"]
        turns = [*({"role": "system", "content": text} for text in system), {"role": "user", "content": message}]
        return tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]

    return own_prompt


@pytest.fixture(scope="session")
def tokens_read():
    """Counts the tokens that go through a generator's model from now on."""

    def tokens_read(generator):
        counts = []
        embeddings = generator.backbone.model.get_input_embeddings()
        embeddings.register_forward_pre_hook(lambda _, inputs: counts.append(inputs[0].numel()))
        return counts

    return tokens_read
