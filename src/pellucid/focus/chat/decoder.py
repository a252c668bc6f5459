"""A decoder-only model that reads a source once, and then scores or writes any number of continuations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

import torch
from torch import Tensor
from transformers import RepetitionPenaltyLogitsProcessor

from pellucid.display.progress import track
from pellucid.errors import InputError
from pellucid.focus.chat.attention import Context, Layer, run
from pellucid.focus.looping import before_the_loop
from pellucid.models.backbones import Backbone
from pellucid.models.batching import pad
from pellucid.models.devices import device_of

CHUNK = 256
"""A source is read this many tokens at a time, so that memory grows with its length and not with the square."""


@dataclass(frozen=True)
class Cache:
    ids: Sequence[int]
    layers: dict[int, Layer]

    def shared_with(self, ids: Sequence[int]) -> "Cache":
        """The part that is also the start of `ids`. No token has seen what follows it."""
        size = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(self.ids, ids, strict=False)))
        layers = {number: (keys[:, :, :size], values[:, :, :size]) for number, (keys, values) in self.layers.items()}
        return Cache(self.ids[:size], layers)


EMPTY = Cache([], {})


class Decoder:
    def __init__(self, backbone: Backbone) -> None:
        self.model, self.tokenizer, self.device = backbone.model, backbone.tokenizer, device_of(backbone.model)
        self._last, self._weights = EMPTY, 0
        ends = self.model.generation_config.eos_token_id
        self.ends = {*(ends if isinstance(ends, list) else [ends]), self.tokenizer.eos_token_id} - {None}
        self._require_own_logits(backbone.origin)

    def read(self, ids: Sequence[int]) -> Cache:
        """The last source is remembered, so a new question, highlight or strength does not read it again."""
        weights = sum(parameter._version for parameter in self.model.parameters())
        self._last, self._weights = self.read_after(self._last if weights == self._weights else EMPTY, ids), weights
        return self._last

    @torch.no_grad()
    def read_after(self, known: Cache, ids: Sequence[int]) -> Cache:
        """Read only what follows the start that `ids` shares with `known`."""
        known = known.shared_with(ids)
        context = self.context(known)
        for start in track(range(len(known.ids), len(ids), CHUNK), "reading"):
            run(self.model, context, torch.tensor([ids[start : start + CHUNK]], device=self.device))
        return Cache(ids, context.all_layers())

    def context(self, cache: Cache) -> Context:
        return Context(dict(cache.layers), torch.arange(len(cache.ids), device=self.device)[None])

    def log_probabilities(self, context: Context, question: Sequence[int], answers: Sequence[Sequence[int]]) -> Tensor:
        """Of each token of each row's answer, after the context and the question [row, token]. Padding gets zero."""
        ids, real = pad([[*question, *answer] for answer in answers], 0, self.device)
        context.keep, longest = False, ids.shape[1] - len(question)
        logits = run(self.model, context, ids[:, :-1], logits=longest)
        return logits.log_softmax(2).gather(2, ids[:, -longest:, None])[..., 0] * real[:, -longest:]

    @torch.no_grad()
    def write(
        self,
        context: Context,
        questions: Sequence[Sequence[int]],
        max_tokens: int,
        *,
        source: Sequence[int] = (),
        until_loop: bool = False,
    ) -> list[str]:
        """Each row's greedy answer. A model with no chat template would never stop, so it gets one line.

        `source` is the context's tokens. As in transformers, the model's own penalty on repetition counts them too.
        """
        ids, real = (side.flip(1) for side in pad([row[::-1] for row in questions], 0, self.device))
        penalty = RepetitionPenaltyLogitsProcessor(float(self.model.generation_config.repetition_penalty or 1))
        prompts = torch.cat([ids.new_tensor(source).expand(len(ids), -1), ids.where(real, ids[:, -1:])], dim=1)
        written, going = ids[:, :0], torch.ones(len(ids), dtype=torch.bool, device=self.device)
        answers: list[list[int]] = [[] for _ in questions]
        while going.any() and written.shape[1] < max_tokens:
            logits = run(self.model, context, ids, None if written.numel() else real)[:, 0]
            ids = penalty(torch.cat([prompts, written], dim=1), logits).argmax(1, keepdim=True)
            written = torch.cat([written, ids], dim=1)
            for row, token in enumerate(ids[:, 0].tolist()):
                if going[row] and token not in self.ends:
                    answers[row].append(token)
                if token in self.ends or self._is_complete(answers[row], until_loop):
                    going[row] = False
        texts = [self.tokenizer.decode(answer, skip_special_tokens=True).strip() for answer in answers]
        texts = list(map(before_the_loop, texts)) if until_loop else texts
        return texts if self.tokenizer.chat_template else [text.partition("\n")[0] for text in texts]

    def _is_complete(self, answer: list[int], until_loop: bool) -> bool:
        text = self.tokenizer.decode(answer).lstrip()
        ends_a_line = not self.tokenizer.chat_template and "\n" in text
        return ends_a_line or (until_loop and before_the_loop(text, finished=False) != text)

    @torch.no_grad()
    def _require_own_logits(self, name: str) -> None:
        """Some models keep a state, or a bias on their logits, that this attention knows nothing of."""
        ids = self.tokenizer("the film was good, and so was the book", split_special_tokens=True)["input_ids"][:12]
        tokens, kinds = torch.tensor([ids], device=self.device), getattr(self.model.config, "layer_types", None) or []
        own = self.model(input_ids=tokens, use_cache=False).logits[0, -1].float().log_softmax(0)
        with suppress(AttributeError, KeyError, TypeError):
            cache = self.read_after(EMPTY, ids[:-2])
            ours = run(self.model, self.context(cache), tokens[:, -2:])[0, 0].log_softmax(0)
            tolerance = 0.02 if self.model.dtype == torch.float32 else 1.0
            plain = set(kinds) <= {"full_attention", "sliding_attention"}
            if plain and cache.layers and torch.allclose(ours, own, atol=tolerance):
                return
        raise InputError(
            f"{name} is a {self.model.config.model_type} model, whose attention Pellucid cannot reproduce. Models of "
            "the Llama, Qwen, Gemma, Phi and GPT-2 families work."
        )
