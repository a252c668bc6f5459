"""Pretrained Hugging Face models, by name or from a folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary

import torch
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_MASKED_LM_MAPPING,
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
from transformers.utils.import_utils import is_peft_available

from pellucid.errors import InputError, SetupError
from pellucid.models.activations import fuse_gelu
from pellucid.models.conventions import Conventions, Side
from pellucid.models.devices import default_device
from pellucid.models.linear import prefers_onednn, use_onednn
from pellucid.models.pickling import register_classes, remove_recording_hooks
from pellucid.models.precision import precision_of, set_precision
from pellucid.models.tokenizer_checks import check_tokenizer, check_tokenizer_files, check_vocabulary
from pellucid.text.results import Precision

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_GENERATOR = "google/flan-t5-small"
SMALL_CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISIONS = {
    SMALL_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    SMALL_GENERATOR: "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    SMALL_CHAT_MODEL: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}
"""The default models are these versions, unless a name gives another."""
ADAPTER = "adapter_config.json"

_locks: WeakKeyDictionary[Any, AbstractContextManager[Any]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Backbone:
    model: Any
    tokenizer: Any
    origin: str
    """The pretrained model that these weights began as: `name@revision`, or a folder."""

    def __getstate__(self) -> dict[str, Any]:
        """A lock cannot be pickled, and a copy needs its own."""
        remove_recording_hooks(self.model)
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        register_classes(self.model)

    @cached_property
    def conventions(self) -> Conventions:
        return Conventions(self.model, self.tokenizer)

    @cached_property
    def lock(self) -> AbstractContextManager[Any]:
        """Held while the model is changed for one call, as by hooks. Backbones that share a model share it."""
        return _locks.setdefault(self.model, RLock())

    @cached_property
    def precision(self) -> Precision:
        return precision_of(self.model)

    def at(self, precision: Precision) -> "Backbone":
        """The same model, changed in place to run at that precision."""
        set_precision(self.model, precision)
        return Backbone(self.model, self.tokenizer, self.origin)

    def window(self, max_tokens: int, side: Side = "encoder") -> int:
        """As much of `max_tokens` as the model has positions for."""
        return min(self.conventions.positions(side) or max_tokens, max_tokens)

    def check_window(self, max_tokens: int, side: Side = "encoder") -> None:
        if (limit := self.window(max_tokens, side)) < max_tokens:
            raise InputError(f"max_tokens is {max_tokens}, but {self.origin} reads {limit} tokens at most.")

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def load_encoder(name: str | Path, origin: str | None = None) -> Backbone:
    """Load an encoder from a folder or the hub. `name@revision` pins a hub model's version."""
    return _load(_encoder_class, str(name), origin, trained_as="an encoder", unused="pooler")


def load_encoder_decoder(name: str | Path, origin: str | None = None) -> Backbone:
    """Like `load_encoder`, for a sequence-to-sequence model with its language-model head."""
    return _load(_encoder_decoder_class, str(name), origin, trained_as="a whole encoder-decoder")


def load_generative(name: str | Path, origin: str | None = None) -> Backbone:
    """Like `load_encoder`, for an encoder-decoder or for a model that only decodes."""
    return _load(_generative_class, str(name), origin, trained_as="a model that writes")


def load_language_model(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that predicts the next token."""
    return _load(lambda _: AutoModelForCausalLM, str(name), None, trained_as="a language model")


def load_masked_language_model(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that fills a blank."""
    return _load(lambda _: AutoModelForMaskedLM, str(name), None, trained_as="a masked language model")


def load_sequence_classifier(name: str | Path) -> Backbone:
    """Like `load_encoder`, for a model that has been trained to label texts."""
    return _load(lambda _: AutoModelForSequenceClassification, str(name), None, trained_as="a classifier")


def in_memory(model: Any, tokenizer: Any) -> Backbone:
    """A model that the caller has loaded. It keeps its device and type, and is put in evaluation mode."""
    if not isinstance(model, torch.nn.Module) or not hasattr(model, "get_input_embeddings"):
        raise InputError(f"Give a model of the transformers library, and not a {type(model).__name__}.")
    if not hasattr(tokenizer, "added_tokens_decoder"):
        raise InputError(f"Give the model's tokenizer, and not a {type(tokenizer).__name__}.")
    name = getattr(model, "name_or_path", "") or type(model).__name__
    check_tokenizer(tokenizer, name)
    check_vocabulary(tokenizer, model, name)
    return Backbone(model.eval(), tokenizer, name)


def file_of(name: str, path: str) -> Path | None:
    """A file of a model's folder, or of its repository on the hub, if it has one."""
    if Path(name).is_dir():
        return Path(name, path) if Path(name, path).is_file() else None
    source, _, revision = name.partition("@")
    quietly = {"_raise_exceptions_for_missing_entries": False, "_raise_exceptions_for_connection_errors": False}
    found = cached_file(source, path, revision=revision or None, **quietly)
    return None if found is None else Path(found)


def _encoder_decoder_class(config: Any) -> Any:
    if not config.is_encoder_decoder:
        raise InputError(
            f"{config.name_or_path} is a {config.model_type} model, and no encoder-decoder. Name one, such as "
            "google/flan-t5-small."
        )
    return AutoModelForSeq2SeqLM


def _generative_class(config: Any) -> Any:
    if config.is_encoder_decoder:
        return AutoModelForSeq2SeqLM
    if type(config) in MODEL_FOR_CAUSAL_LM_MAPPING and type(config) not in MODEL_FOR_MASKED_LM_MAPPING:
        return AutoModelForCausalLM
    raise InputError(
        f"{config.name_or_path} is a {config.model_type} model, and no encoder-decoder or chat model. Name one, "
        "such as google/flan-t5-small or HuggingFaceTB/SmolLM2-135M-Instruct."
    )


def _encoder_class(config: Any) -> Any:
    """Of a T5, only the encoder is loaded."""
    if type(config) in MODEL_FOR_TEXT_ENCODING_MAPPING:
        return AutoModelForTextEncoding
    if config.is_encoder_decoder:
        raise InputError(
            f"{config.name_or_path} is a {config.model_type} encoder-decoder. Name an encoder, such as BERT."
        )
    return AutoModel


def _load(
    class_for: Callable[[Any], Any], name: str, origin: str | None, trained_as: str, unused: str = ""
) -> Backbone:
    """A model that lacks weights is refused, unless they are of the `unused` part. They would be drawn at random."""
    local = Path(name).is_dir()
    source, _, revision = (name, "", "") if local else name.partition("@")
    revision = revision or ("" if local else REVISIONS.get(source, ""))
    if local and not (is_peft_available() and Path(name, "config.json").is_file()):
        _refuse_adapter(name)  # Without PEFT, transformers would run a base model that lies beside it
    if local and not Path(name, "config.json").is_file():
        raise InputError(f"The folder {name} holds no model of this kind: it has no config.json.")
    if not local and (name.startswith((".", "/", "~")) or name.count("/") > 1 or Path(name).is_file()):
        raise InputError(f"There is no folder {name} to load a model from.")
    try:
        config = AutoConfig.from_pretrained(source, revision=revision or None)
        loader = class_for(config)
        if local:
            check_tokenizer_files(Path(name))
        tokenizer = AutoTokenizer.from_pretrained(source, revision=revision or None)
        check_tokenizer(tokenizer, name)
        # With `use_kernels`, a model on a GPU fetches compiled layers from the hub when it first trains. It would
        # then depend on the network, and compute otherwise than the same model loaded again.
        model, found = loader.from_pretrained(
            source, revision=revision or None, dtype=torch.float32, output_loading_info=True, use_kernels=False
        )
    except InputError:
        raise
    except (OSError, ValueError) as error:
        _refuse_adapter(name)
        raise SetupError(
            f"Cannot load the model {name!r}. Give a folder, or the name of a model on huggingface.co; "
            f"the first use of a name needs the network. {str(error).splitlines()[0]}"
        ) from error
    if missing := [key for key in found["missing_keys"] if unused not in key.split(".")]:
        raise InputError(f"{name} was not saved as {trained_as}: it has no weights for {min(missing)}.")
    check_vocabulary(tokenizer, model, name)
    if origin is None and not local:
        # The hub's cache keeps each version's files in a folder named after its commit.
        cached = cached_file(source, "config.json", revision=revision or None, local_files_only=True)
        origin = f"{source}@{Path(str(cached)).parent.name}"
    fuse_gelu(model)
    if prefers_onednn():
        use_onednn(model)
    return Backbone(model.to(default_device()).eval(), tokenizer, origin or name)


def _refuse_adapter(name: str) -> None:
    with suppress(OSError):
        if file_of(name, ADAPTER):
            raise InputError(
                f"{name} is a PEFT adapter, such as LoRA, and no whole model. Merge it first, with "
                "peft.PeftModel.from_pretrained(base_model, adapter).merge_and_unload().save_pretrained(folder), and "
                "save the tokenizer there too."
            )
