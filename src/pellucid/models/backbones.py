"""Pretrained Hugging Face models, by name or from a folder."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import (
    MODEL_FOR_TEXT_ENCODING_MAPPING,
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForMaskedLM,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoModelForTextEncoding,
    AutoTokenizer,
)
from transformers.utils.hub import cached_file

from pellucid.errors import InputError, SetupError
from pellucid.models.activations import fuse_gelu
from pellucid.models.devices import default_device
from pellucid.models.linear import prefers_onednn, use_onednn

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_GENERATOR = "google/flan-t5-small"


@dataclass(frozen=True)
class Backbone:
    model: Any
    tokenizer: Any
    origin: str
    """The pretrained model that these weights began as: `name@revision`, or a folder."""

    def window(self, max_tokens: int) -> int:
        """As much of `max_tokens` as the model has positions for."""
        limit: int = min(getattr(self.model.config, "max_position_embeddings", -1), self.tokenizer.model_max_length)
        return min(limit, max_tokens) if limit > 0 else max_tokens

    def check_window(self, max_tokens: int) -> None:
        if (limit := self.window(max_tokens)) < max_tokens:
            raise InputError(f"max_tokens is {max_tokens}, but {self.origin} reads {limit} tokens at most.")

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load_encoder(name: str | Path, origin: str | None = None) -> Backbone:
    """Load an encoder from a folder or the hub. `name@revision` pins a hub model's version."""
    return _load(_encoder_class, str(name), origin)


def load_encoder_decoder(name: str | Path, origin: str | None = None) -> Backbone:
    """Like `load_encoder`, for a sequence-to-sequence model with its language-model head."""
    return _load(_encoder_decoder_class, str(name), origin)


def load_language_model(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that predicts the next token."""
    return _load(lambda _: AutoModelForCausalLM, str(name), None, trained_as="a language model")


def load_masked_language_model(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that fills a blank."""
    return _load(lambda _: AutoModelForMaskedLM, str(name), None, trained_as="a masked language model")


def load_sequence_classifier(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that has been trained to label texts."""
    return _load(lambda _: AutoModelForSequenceClassification, str(name), None, trained_as="a classifier")


def _encoder_decoder_class(config: Any) -> Any:
    if not config.is_encoder_decoder:
        raise InputError(
            f"{config.name_or_path} is a {config.model_type} model, and no encoder-decoder. Name one, such as "
            "google/flan-t5-small."
        )
    return AutoModelForSeq2SeqLM


def _encoder_class(config: Any) -> Any:
    """Of a T5, only the encoder is loaded."""
    if type(config) in MODEL_FOR_TEXT_ENCODING_MAPPING:
        return AutoModelForTextEncoding
    if config.is_encoder_decoder:
        raise InputError(
            f"{config.name_or_path} is a {config.model_type} encoder-decoder. Name an encoder, such as BERT."
        )
    return AutoModel


def _load(class_for: Callable[[Any], Any], name: str, origin: str | None, trained_as: str = "") -> Backbone:
    """With `trained_as`, a model that lacks some weights is refused. Transformers would draw them at random."""
    local = Path(name).is_dir()
    source, _, revision = (name, "", "") if local else name.partition("@")
    if local and not Path(name, "config.json").is_file():
        raise InputError(f"The folder {name} holds no model of this kind: it has no config.json.")
    if not local and (name.startswith((".", "/", "~")) or name.count("/") > 1 or Path(name).is_file()):
        raise InputError(f"There is no folder {name} to load a model from.")
    try:
        config = AutoConfig.from_pretrained(source, revision=revision or None)
        loader = class_for(config)
        tokenizer = AutoTokenizer.from_pretrained(source, revision=revision or None)
        if not tokenizer.is_fast:
            raise InputError(
                f"{name}'s {type(tokenizer).__name__} cannot say which characters a token came from, and Pellucid "
                "needs that to show evidence. Choose a model that has a tokenizer.json."
            )
        # With `use_kernels`, a model on a GPU fetches compiled layers from the hub when it first trains. It would
        # then depend on the network, and compute otherwise than the same model loaded again.
        model, found = loader.from_pretrained(
            source, revision=revision or None, dtype=torch.float32, output_loading_info=True, use_kernels=False
        )
        if trained_as and (missing := found["missing_keys"]):
            raise InputError(f"{name} was not saved as {trained_as}: it has no weights for {min(missing)}.")
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise SetupError(
            f"Cannot load the model {name!r}. Give a folder, or the name of a model on huggingface.co; "
            f"the first use of a name needs the network. {str(error).splitlines()[0]}"
        ) from error
    if origin is None and not local:
        # The hub's cache keeps each version's files in a folder named after its commit.
        cached = cached_file(source, "config.json", revision=revision or None, local_files_only=True)
        origin = f"{source}@{Path(str(cached)).parent.name}"
    fuse_gelu(model)
    if prefers_onednn():
        use_onednn(model)
    return Backbone(model.to(default_device()).eval(), tokenizer, origin or name)
