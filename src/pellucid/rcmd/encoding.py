"""Encoding texts into the token vectors that RCMD compares."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import torch
from torch import Tensor, nn

from pellucid.errors import InputError
from pellucid.models.backbones import Backbone
from pellucid.models.batching import map_by_length, pad
from pellucid.models.devices import device_of
from pellucid.rcmd.background import SENTENCES
from pellucid.rcmd.settings import RCMDSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords
from pellucid.text.windows import Window, count_tokens, split_windows, unknown_in
from pellucid.text.words import split_words

# A larger number means less padding, and more repeated texts encoded only once. A smaller one uses less memory.
PAIRS_AT_ONCE = 512

MAX_TEXT_TOKENS = 5000
"""About eight pages. Every token of one text is compared with every token of the other."""

_READ_ALOUD = re.compile(r"[%‰#&@§]|(?<![\w-])-(?=\.?\d)")
"""Symbols that carry meaning although Unicode counts them as punctuation, including a number's minus sign."""


@dataclass(frozen=True)
class EncodedText:
    """A text with its tokens, and the encoder's vectors for them."""

    text: str
    subwords: Subwords
    vectors: Tensor
    """The vectors that the score is computed from [token, hidden], special tokens included."""
    states: Mapping[float, Tensor]
    """The hidden states [token, hidden] at each depth that was asked for."""
    windows: Sequence[Window] = ()
    prompt_tokens: int = 0
    """How many of each window's first tokens sentence-transformers counts as its prompt."""

    def meaningful(self, span: Span) -> list[int]:
        """The span's tokens, without punctuation and what the model does not know."""
        return [n for n in self.subwords.positions(span) if self._tokens_with_meaning[n]]

    @cached_property
    def words(self) -> list[Span]:
        return split_words(self.text)

    @cached_property
    def _tokens_with_meaning(self) -> list[bool]:
        unknown = {(span.start, span.end) for span in self.subwords.unknown}
        return [place not in unknown and self._says_something(*place) for place in self.subwords.offsets]

    def _says_something(self, start: int, end: int) -> bool:
        """Whether this part of the text has a letter, a digit, or a symbol such as €, + or an emoji."""
        return self.text[start:end].isalnum() or any(
            unicodedata.category(self.text[n]).startswith(("L", "N", "Sc", "Sm", "So"))
            or _READ_ALOUD.match(self.text, n)
            for n in range(start, end)
        )


class TokenEncoder(nn.Module):
    def __init__(self, backbone: Backbone, settings: RCMDSettings) -> None:
        super().__init__()
        backbone.check_window(settings.max_tokens)
        self.model, self.tokenizer, self.max_tokens = backbone.model, backbone.tokenizer, settings.max_tokens
        self.conventions = backbone.conventions
        self.prompts = ("", "")
        """What is put before the first text of a pair, and before the second."""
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
        inner = [states[round(depth * (len(states) - 1))] for depth in depths]
        return self.head(output.last_hidden_state), inner

    def windows(self, texts: Sequence[str], prompt: str = "") -> list[list[Window]]:
        covered = split_windows(self.tokenizer, texts, self.max_tokens, prompt)
        if (longest := max(map(count_tokens, covered), default=0)) > MAX_TEXT_TOKENS:
            raise InputError(f"A text has {longest:,} tokens, and the limit for comparing is {MAX_TEXT_TOKENS:,}.")
        return covered

    def read(
        self, texts: Sequence[str], depths: Collection[float] = (), prompt: str | None = None
    ) -> dict[str, EncodedText]:
        """Encode each distinct text, with the results on the CPU. A long text's windows are encoded, then joined."""

        def read_batch(batch: list[list[int]]) -> list[list[Tensor]]:
            vectors, states = self(batch, depths)
            layers = [layer.float().cpu() for layer in (vectors, *states)]
            return [[layer[row, : len(ids)] for layer in layers] for row, ids in enumerate(batch)]

        distinct, prompt = list(dict.fromkeys(texts)), self.prompts[0] if prompt is None else prompt
        covered = self.windows(distinct, prompt)
        ids = [window.subwords.ids for windows in covered for window in windows]
        window_vectors = iter(map_by_length(read_batch, ids, len, "encoding", padding=self.conventions.ignores_padding))
        alone = self.tokenizer(prompt, split_special_tokens=True)["input_ids"] if prompt else []
        encoded_texts, prompt_tokens = {}, len(alone) - bool(alone and alone[-1] in self.tokenizer.all_special_ids)
        for text, windows, subwords in zip(distinct, covered, map(_joined, covered), strict=True):
            token_vectors, *inner = map(torch.cat, zip(*islice(window_vectors, len(windows)), strict=True))
            states = dict(zip(depths, inner, strict=True))
            encoded_texts[text] = EncodedText(text, subwords, token_vectors, states, windows, prompt_tokens)
        return encoded_texts

    def read_pairs(
        self, pairs: Sequence[tuple[str, str]], depths: Collection[float] = ()
    ) -> Iterator[tuple[EncodedText, EncodedText]]:
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            batch = pairs[start : start + PAIRS_AT_ONCE]
            sides = [side for pair in batch for side in zip(pair, self.prompts, strict=True)]
            encoded = {
                prompt: self.read([text for text, its_prompt in sides if its_prompt == prompt], depths, prompt)
                for prompt in set(self.prompts)
            }
            for a, b in batch:
                yield encoded[self.prompts[0]][a], encoded[self.prompts[1]][b]

    def average_word(self, depths: Collection[float]) -> Mapping[float, Tensor]:
        """The mean state [hidden] of everyday text at each depth. In many encoders it dominates every cosine."""
        if missing := [depth for depth in depths if depth not in self._average_words]:
            encoded_texts = self.read(SENTENCES, missing).values()
            places = [
                [n for n, (start, end) in enumerate(encoded.subwords.offsets) if start < end]
                for encoded in encoded_texts
            ]
            for depth in missing:
                words = [encoded.states[depth][kept] for encoded, kept in zip(encoded_texts, places, strict=True)]
                self._average_words[depth] = torch.cat(words).mean(0)
        return self._average_words


def _joined(windows: Sequence[Window]) -> Subwords:
    offsets = [
        (start + window.span.start, end + window.span.start) if start < end else (0, 0)
        for window in windows
        for start, end in window.subwords.offsets
    ]
    return Subwords([token for window in windows for token in window.subwords.ids], offsets, unknown_in(windows), [])
