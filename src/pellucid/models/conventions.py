"""How a model expects to be run. Each convention is read from the model, or tried on it, and none is assumed.

A tokenizer's sides for padding and truncation are not among them: Pellucid cuts texts itself, and pads only the models
that ignore padding.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

import torch
from torch import Tensor

from pellucid.models.devices import device_of
from pellucid.models.precision import precision_of
from pellucid.text.subwords import Subwords, split_subwords

Side = Literal["encoder", "decoder"]

UNSTATED_WINDOW = 2048
"""In tokens, where neither the model nor its tokenizer names a limit. Memory grows with its square."""
_NO_LIMIT = 1_000_000
"""Tokenizers with no limit store a number above this."""


class Conventions:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer = model, tokenizer

    def positions(self, side: Side = "encoder") -> int | None:
        """The most tokens that the model can take, or None if its positions are relative and have no end."""
        model = self.model
        if self.model.config.is_encoder_decoder:
            model = model.get_encoder() if side == "encoder" else model.get_decoder()
        names = (f"max_{side}_position_embeddings", "max_position_embeddings", "max_seq_len")
        configs = (getattr(model, "config", None), self.model.config, self.model.config.get_text_config())
        stated = next((value for config in configs for name in names if (value := getattr(config, name, None))), -1)
        if stated < 0:
            return None
        for name, table in model.named_modules():
            # RoBERTa and its kin count positions from after their padding token's id.
            if name.endswith("position_embeddings") and getattr(table, "padding_idx", None):
                return int(min(stated, len(table.weight) - table.padding_idx - 1))
        return int(stated)

    def window(self, side: Side = "encoder") -> int:
        """As many tokens as the model's makers give it."""
        limits: tuple[int | None, ...] = (self.positions(side), self.tokenizer.model_max_length)
        rope = getattr(self.model.config, "rope_parameters", None) or {}
        if rope.get("rope_type") == "longrope":  # Past this length, every position is encoded anew
            limits = (*limits, rope.get("original_max_position_embeddings"))
        return min((int(limit) for limit in limits if limit and limit < _NO_LIMIT), default=UNSTATED_WINDOW)

    def inputs(self, batch: Sequence[Subwords]) -> dict[str, Tensor]:
        """The arguments for texts of one length. With no padding, every architecture reads each as it would alone."""
        blank = self.tokenizer.eos_token_id or self.tokenizer.bos_token_id or 0  # For a text that was deleted whole
        ids = torch.tensor([text.ids or [blank] for text in batch], device=device_of(self.model))
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if "token_type_ids" in self.tokenizer.model_input_names:
            inputs["token_type_ids"] = torch.tensor([text.types or [0] for text in batch], device=ids.device)
        return {name: inputs[name] for name in inputs if name in self.tokenizer.model_input_names}

    @cached_property
    def ignores_padding(self) -> bool:
        """Whether an encoder's vectors stay the same beside padding. Convolutions and Fourier layers let it leak."""
        ids = self._probe
        padded = self._vectors([*ids, *[self.tokenizer.pad_token_id or 0] * 3], real=len(ids))
        alone, beside = self._vectors(ids), padded[: len(ids)]
        if precision_of(self.model) == "fast":  # Rounding then differs with the length
            return bool((alone - beside).norm() < 0.01 * alone.norm())
        return torch.allclose(alone, beside, atol=1e-4, rtol=1e-3)

    @cached_property
    def reads_left_to_right(self) -> bool:
        """Whether the first token's vector is blind to what follows it, as in GPT."""
        ids = self._probe
        return torch.allclose(self._vectors(ids)[0], self._vectors([ids[0], *ids[1:2] * (len(ids) - 1)])[0], atol=1e-6)

    @cached_property
    def _probe(self) -> list[int]:
        return split_subwords(self.tokenizer, ["the film was good, and so was the book"], 12)[0].ids

    @torch.no_grad()
    def _vectors(self, ids: list[int], real: int | None = None) -> Tensor:
        tokens, training = torch.tensor([ids], device=device_of(self.model)), self.model.training
        mask = torch.arange(len(ids), device=tokens.device)[None] < (real or len(ids))
        vectors: Tensor = self.model.eval()(input_ids=tokens, attention_mask=mask.long()).last_hidden_state[0]
        self.model.train(training)
        return vectors
