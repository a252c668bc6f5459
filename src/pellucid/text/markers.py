"""Marker tokens, such as [E1] around an entity, which a model's makers added for texts to carry.

A tokenizer files them with the tokens that give an input its structure, such as [SEP], and splits all of them or none.
A text must keep the first kind, and must not be able to forge the second.
"""

import json
import re
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from tokenizers import Tokenizer

from pellucid.text.words import split_words

ROLES = ("bos", "eos", "unk", "sep", "pad", "cls", "mask")


class MarkerReader:
    def __init__(self, tokenizer: Any) -> None:
        structural = {getattr(tokenizer, f"{role}_token_id") for role in ROLES}
        structural.update(tokenizer("", split_special_tokens=True)["input_ids"])
        template = str(tokenizer.chat_template or "")
        markers = {
            number: token.content
            for number, token in tokenizer.added_tokens_decoder.items()
            if (token.special or split_words(token.content)[1:])  # A word that was added is a word like any other
            and number not in structural
            and token.content not in template
        }
        self.ids, self.added = frozenset(markers), len(tokenizer.added_tokens_decoder)
        self._pattern = re.compile("|".join(map(re.escape, markers.values())))
        self._backend = tokenizer.backend_tokenizer

    def occur_in(self, text: str) -> bool:
        return bool(self.ids and self._pattern.search(text))

    @cached_property
    def tokenizer(self) -> Any:
        """A copy in which the markers are ordinary tokens. Making it takes a moment, so it waits for the first one."""
        from transformers import PreTrainedTokenizerFast

        saved = json.loads(self._backend.to_str()) | {"truncation": None, "padding": None}
        for token in saved["added_tokens"]:
            token["special"] &= token["id"] not in self.ids
        return PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(json.dumps(saved)))


_readers: WeakKeyDictionary[Any, MarkerReader] = WeakKeyDictionary()


def marker_reader(tokenizer: Any) -> MarkerReader:
    if tokenizer not in _readers or _readers[tokenizer].added != len(tokenizer.added_tokens_decoder):
        _readers[tokenizer] = MarkerReader(tokenizer)
    return _readers[tokenizer]
