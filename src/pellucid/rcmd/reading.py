"""Texts through the encoder."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from pellucid.rcmd.background import SENTENCES
from pellucid.rcmd.settings import RCMDSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.text.words import split_words
from pellucid.training.backbones import Backbone
from pellucid.training.batching import map_by_length, pad
from pellucid.training.devices import device_of

# More leave less padding and encode more repeats once. Fewer keep less in memory.
PAIRS_AT_ONCE = 512

_READ_ALOUD = re.compile(r"[%‰#&@§]|(?<![\w-])-(?=\.?\d)")
"""Unicode counts these as punctuation, with a number's minus sign."""


@dataclass(frozen=True)
class Reading:
    """What one pass of the encoder says about a text."""

    text: str
    subwords: Subwords
    vectors: Tensor
    """What the score is made of [token, hidden], special tokens included."""
    states: Mapping[float, Tensor]
    """The same from the layers at the depths that were asked for."""

    def meaningful(self, span: Span) -> list[int]:
        """The span's tokens, without punctuation and what the model does not know."""
        tokens = ((n, Span.of(self.text, *self.subwords.offsets[n])) for n in self.subwords.positions(span))
        return [n for n, token in tokens if self._says_something(token) and token not in self.subwords.unknown]

    def words(self) -> list[Span]:
        """The words and punctuation that begin within the window."""
        end = min((span.start for span in self.subwords.unread), default=len(self.text))
        return [word for word in split_words(self.text) if word.start < end]

    def _says_something(self, token: Span) -> bool:
        """It has a letter, a digit, or a symbol such as €, + or an emoji."""
        return any(
            unicodedata.category(self.text[n]).startswith(("L", "N", "Sc", "Sm", "So"))
            or _READ_ALOUD.match(self.text, n)
            for n in range(token.start, token.end)
        )


class TokenEncoder(nn.Module):
    def __init__(self, backbone: Backbone, settings: RCMDSettings) -> None:
        super().__init__()
        backbone.check_window(settings.max_tokens)
        self.model, self.tokenizer, self.max_tokens = backbone.model, backbone.tokenizer, settings.max_tokens
        self.head: nn.Module = nn.Identity()
        if settings.head:
            size = self.model.config.hidden_size
            self.head = nn.Linear(size, size)
            self.head.load_state_dict({"weight": torch.eye(size), "bias": torch.zeros(size)})
        self._average_words: dict[float, Tensor] = {}
        self.to(device_of(self.model)).eval()

    def forward(self, batch: Sequence[Sequence[int]], depths: Collection[float] = ()) -> tuple[Tensor, list[Tensor]]:
        """The token vectors [batch, token, hidden], padded on the right, and the states at each depth."""
        if self.training:
            self._average_words.clear()  # The weights are about to change
        ids, mask = pad(batch, self.tokenizer.pad_token_id or 0, device_of(self.model))
        output = self.model(input_ids=ids, attention_mask=mask.long(), output_hidden_states=bool(depths))
        states = output.hidden_states
        return self.head(output.last_hidden_state), [states[round(depth * (len(states) - 1))] for depth in depths]

    def read(self, texts: Sequence[str], depths: Collection[float] = ()) -> dict[str, Reading]:
        """Each distinct text's reading, on the CPU."""

        def read_batch(batch: list[tuple[str, Subwords]]) -> list[Reading]:
            vectors, states = self([subwords.ids for _, subwords in batch], depths)
            readings = []
            for row, (text, subwords) in enumerate(batch):
                own, *inner = (layer[row, : len(subwords.ids)].cpu() for layer in (vectors, *states))
                readings.append(Reading(text, subwords, own, dict(zip(depths, inner, strict=True))))
            return readings

        distinct = list(dict.fromkeys(texts))
        tokenised = list(zip(distinct, split_subwords(self.tokenizer, distinct, self.max_tokens), strict=True))
        readings = map_by_length(read_batch, tokenised, lambda text: len(text[1].ids), "encoding")
        return dict(zip(distinct, readings, strict=True))

    def read_pairs(
        self, pairs: Sequence[tuple[str, str]], depths: Collection[float] = ()
    ) -> Iterator[tuple[Reading, Reading]]:
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            batch = pairs[start : start + PAIRS_AT_ONCE]
            readings = self.read([text for pair in batch for text in pair], depths)
            for a, b in batch:
                yield readings[a], readings[b]

    def average_word(self, depths: Collection[float]) -> Mapping[float, Tensor]:
        """The mean state [hidden] of everyday text at each depth. In many encoders it dominates every cosine."""
        if missing := [depth for depth in depths if depth not in self._average_words]:
            readings = self.read(SENTENCES, missing).values()
            places = [[n for n, (start, end) in enumerate(own.subwords.offsets) if start < end] for own in readings]
            for depth in missing:
                words = [own.states[depth][kept] for own, kept in zip(readings, places, strict=True)]
                self._average_words[depth] = torch.cat(words).mean(0)
        return self._average_words
