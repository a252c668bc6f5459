"""A model that writes, with its settings and focus vectors: what training changes, and what is saved."""

import math
from numbers import Real
from pathlib import Path
from typing import Any, Self

from pellucid.errors import InputError
from pellucid.focus.model import FocusVectors
from pellucid.focus.settings import MEMORY_MB, FocusSettings
from pellucid.focus.vector_files import read_vectors, write_vectors
from pellucid.models.backbones import Backbone, in_memory, load_generative
from pellucid.models.saving import is_saved, open_saved, saving
from pellucid.text.results import Precision
from pellucid.training.settings import Settings, Weight

KIND = "focus"
VECTORS = "vectors.safetensors"
UNTUNED_OFFSET = 1.0
OUTPUT_TOKENS = 200


class FocusConfig(Settings):
    backbone: str
    settings: FocusSettings
    attention_offset: Weight
    offset_chosen: bool = False


class Generator:
    """`FocusGenerator` adds `attribute` and `steer`. Training needs neither, so an edit to them retrains nothing."""

    def __init__(self, backbone: Backbone, settings: FocusSettings) -> None:
        self.backbone, self.settings, self.name = backbone, settings, backbone.origin
        self.vectors: FocusVectors | None = None
        self.attention_offset = UNTUNED_OFFSET
        self.offset_chosen = False
        """Whether `attention_offset` was tuned, or set by hand."""
        self.memory_mb: float = MEMORY_MB

    def __setattr__(self, name: str, value: object) -> None:
        if name == "settings":
            if not isinstance(value, FocusSettings):
                raise InputError(f"settings takes a pellucid.FocusSettings, not {type(value).__name__}.")
            self.backbone.check_window(value.max_source_tokens)
            self.backbone.check_window(value.max_target_tokens, "decoder")
        if name == "attention_offset":
            self.offset_chosen = True
        super().__setattr__(
            name, require_from_zero_up(value, name) if name in ("attention_offset", "memory_mb") else value
        )

    @classmethod
    def load(cls, model: str | Path, *, precision: Precision = "exact") -> Self:
        """A saved generator, or any Hugging Face encoder-decoder or chat model as it is, by name or folder."""
        folder = Path(model)
        if not is_saved(folder):
            return cls._as_it_is(load_generative(model).at(precision))
        config = open_saved(folder, KIND, FocusConfig)
        backbone, saved = load_generative(folder / "base", config.backbone).at(precision), config.settings
        windows = {
            "max_source_tokens": backbone.window(saved.max_source_tokens),
            "max_target_tokens": backbone.window(saved.max_target_tokens, "decoder"),
        }
        generator = cls(backbone, saved.model_copy(update=windows))
        generator.attention_offset, generator.name = config.attention_offset, str(model)
        generator.offset_chosen = config.offset_chosen or config.attention_offset != UNTUNED_OFFSET
        if (folder / VECTORS).exists():
            generator.load_vectors(folder / VECTORS)
        return generator

    @classmethod
    def from_model(cls, model: Any, tokenizer: Any) -> Self:
        """A generator that is already in memory. It is put in evaluation mode, and its weights are never changed."""
        backbone = in_memory(model, tokenizer)
        if not model.can_generate():
            raise InputError(f"A {type(model).__name__} is no encoder-decoder or chat model with a head that writes.")
        return cls._as_it_is(backbone)

    @classmethod
    def _as_it_is(cls, backbone: Backbone) -> Self:
        source, target = backbone.conventions.window(), min(backbone.conventions.window("decoder"), OUTPUT_TOKENS)
        if not backbone.model.config.is_encoder_decoder:  # The source and the output share one window
            target = min(target, source // 4)
        return cls(backbone, FocusSettings(max_source_tokens=source, max_target_tokens=target))

    @property
    def is_chat(self) -> bool:
        """Whether the model only decodes."""
        return not self.backbone.model.config.is_encoder_decoder

    def save(self, folder: str | Path) -> None:
        config = FocusConfig(
            backbone=self.backbone.origin,
            settings=self.settings,
            attention_offset=self.attention_offset,
            offset_chosen=self.offset_chosen,
        )
        with saving(Path(folder), KIND, config) as staged:
            self.backbone.save(staged / "base")
            if self.vectors is not None:
                self.save_vectors(staged / VECTORS)

    def load_vectors(self, path: str | Path) -> None:
        """Vectors that were trained on other weights are refused."""
        self.vectors = read_vectors(Path(path), self.backbone)

    def save_vectors(self, path: str | Path) -> None:
        """The vectors alone, in a small file that names their model."""
        write_vectors(Path(path), self.trained_vectors(), self.backbone)

    def trained_vectors(self) -> FocusVectors:
        if self.vectors is None:
            raise InputError(f"This copy of {self.backbone.origin} has no trained focus vectors.")
        return self.vectors


def require_from_zero_up(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, but it should be a number from 0 up.")
    return float(value)
