"""Refusing a tokenizer with which a model would answer, but not about the text that it was given."""

import logging
from pathlib import Path
from typing import Any

from pellucid.errors import InputError
from pellucid.text.markers import marker_reader

logger = logging.getLogger(__name__)


def check_tokenizer_files(folder: Path) -> None:
    if not any(any(folder.glob(files)) for files in ("*token*", "*vocab*", "*.model")):
        raise _no_tokenizer(str(folder))


def check_tokenizer(tokenizer: Any, name: str) -> None:
    if not tokenizer.is_fast:
        raise InputError(
            f"{name}'s {type(tokenizer).__name__} cannot say which characters a token came from, and Pellucid "
            "needs that to show evidence. Choose a model that has a tokenizer.json."
        )
    # Where it finds no files, transformers makes a tokenizer that has the special tokens and hardly any other.
    if len(tokenizer) - len(tokenizer.added_tokens_decoder) < 2:
        raise _no_tokenizer(name)


def check_vocabulary(tokenizer: Any, model: Any, name: str) -> None:
    words = len(tokenizer) - len(tokenizer.added_tokens_decoder)
    if words > (rows := len(model.get_input_embeddings().weight)):
        raise InputError(
            f"The tokenizer of {name} is another model's: it has {words:,} tokens, and the model {rows:,}."
        )
    if max(marker_reader(tokenizer).ids, default=0) >= rows:
        raise InputError(
            f"The tokenizer of {name} has added tokens that the model lacks. Save the model as it was resized."
        )
    if len(tokenizer) < 0.75 * rows:
        logger.warning("%s has %d tokens, and its tokenizer %d. Is that another model's?", name, rows, len(tokenizer))


def _no_tokenizer(name: str) -> InputError:
    return InputError(
        f"{name} has no tokenizer files, so its model could read no word. Save the tokenizer that it was trained with "
        "beside it, with tokenizer.save_pretrained(folder)."
    )
