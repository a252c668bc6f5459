"""A frozen encoder-decoder that can say which sentences it used, and follow a highlight."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file

from pellucid.errors import InputError
from pellucid.focus.attribution import leave_one_out
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.likelihood import token_flags
from pellucid.focus.model import FocusVectors, encoder_layers
from pellucid.focus.results import Attribution, Steering
from pellucid.focus.settings import FocusSettings
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, require_text, split_subwords
from pellucid.training.backbones import Backbone, load_encoder_decoder
from pellucid.training.devices import device_of
from pellucid.training.saving import is_saved, open_saved, saving
from pellucid.training.settings import Settings

KIND = "focus"
VECTORS = "vectors.safetensors"


class FocusConfig(Settings):
    backbone: str
    settings: FocusSettings


class FocusGenerator:
    """Attributes an output to the sentences of its source, and steers the output by highlights.

    Example:
        generator = FocusGenerator.load("results/cpu/focus/personachat/model")
        generator.steer("persona: i keep bees. [[i play the cello.]] you: any hobbies?").output
    """

    def __init__(self, backbone: Backbone, settings: FocusSettings) -> None:
        backbone.check_window(max(settings.max_source_tokens, settings.max_target_tokens))
        self.backbone, self.settings = backbone, settings
        self.vectors: FocusVectors | None = None

    @classmethod
    def load(cls, model: str | Path) -> Self:
        """A saved generator, or any Hugging Face encoder-decoder, which can attribute but has no vectors."""
        folder = Path(model)
        if not is_saved(folder):
            backbone = load_encoder_decoder(model)
            return cls(backbone, FocusSettings(**{name: backbone.window(size) for name, size in FocusSettings()}))
        config = open_saved(folder, KIND, FocusConfig)
        generator = cls(load_encoder_decoder(folder / "base", config.backbone), config.settings)
        if (folder / VECTORS).exists():
            generator.reset_vectors().load_state_dict(load_file(folder / VECTORS))
        return generator

    def save(self, folder: str | Path) -> None:
        with saving(Path(folder), KIND, FocusConfig(backbone=self.backbone.origin, settings=self.settings)) as staged:
            self.backbone.save(staged / "base")
            if self.vectors is not None:
                save_file(self.vectors.state_dict(), staged / VECTORS)

    def reset_vectors(self) -> FocusVectors:
        """Give the generator new vectors, which change nothing until they are trained."""
        model = self.backbone.model
        self.vectors = FocusVectors(len(encoder_layers(model)), model.config.hidden_size).to(device_of(model))
        return self.vectors

    def attribute(self, source: str, target: str | None = None, sentences: Sequence[Span] | None = None) -> Attribution:
        """Score each sentence (or the given spans) of `source` for `target`, or for the model's own output."""
        require_text(source, "source")
        subwords = self._tokenise(source)
        if target is None:
            target = self._generate(subwords, [])
        else:
            require_text(target, "target")
        example = FocusExample(source, target, list(split_sentences(source) if sentences is None else sentences))
        return Attribution(
            source=source,
            target=target,
            sentences=leave_one_out(self.backbone, example, self.settings),
            target_unread=split_subwords(self.backbone.tokenizer, [target], self.settings.max_target_tokens)[0].unread,
            method="loo",
            model=self.backbone.origin,
            unknown=subwords.unknown,
            unread=subwords.unread,
        )

    def steer(self, text: str) -> Steering:
        """Generate from `text`, following what it has in [[double brackets]]. With no marks, nothing steers."""
        require_text(text, "text")
        source, highlights = read_marks(text)
        subwords = self._tokenise(source)
        return Steering(
            text=source,
            highlights=highlights,
            output=self._generate(subwords, highlights),
            method="focus_vectors" if highlights else "unsteered",
            model=self.backbone.origin,
            unknown=subwords.unknown,
            unread=subwords.unread,
        )

    def _tokenise(self, source: str) -> Subwords:
        return split_subwords(self.backbone.tokenizer, [source], self.settings.max_source_tokens)[0]

    def _generate(self, source: Subwords, highlights: list[Span]) -> str:
        model, device = self.backbone.model, device_of(self.backbone.model)
        if highlights and self.vectors is None:
            raise InputError(f"This copy of {self.backbone.origin} has no trained focus vectors to steer with.")
        ids = torch.tensor([source.ids], device=device)
        flags = torch.tensor([token_flags(source, highlights)], device=device)
        with self.vectors.attached(model, flags) if highlights and self.vectors else nullcontext():
            output = model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                max_new_tokens=self.settings.max_target_tokens,
                do_sample=False,
            )
        return str(self.backbone.tokenizer.decode(output[0], skip_special_tokens=True)).strip()
