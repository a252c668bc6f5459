"""A frozen encoder-decoder that can say which sentences it used, and follow a highlight."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from textwrap import shorten
from typing import Self

from pellucid.errors import InputError, require_choice
from pellucid.focus.attribution import sentence_scores
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.generation import generate
from pellucid.focus.model import FocusVectors
from pellucid.focus.results import Attribution, Claim, Steering
from pellucid.focus.settings import MEMORY_MB, AttributionMethod, FocusSettings, SteeringMethod
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.tokens import read_source, read_target
from pellucid.focus.vector_files import read_vectors, write_vectors
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span, best_first, require_spans
from pellucid.text.subwords import Subwords, require_text
from pellucid.training.backbones import Backbone, load_encoder_decoder
from pellucid.training.saving import is_saved, open_saved, saving
from pellucid.training.settings import Settings, Weight

logger = logging.getLogger(__name__)

KIND = "focus"
VECTORS = "vectors.safetensors"
UNTUNED_OFFSET = 1.0


class FocusConfig(Settings):
    backbone: str
    settings: FocusSettings
    attention_offset: Weight


class FocusGenerator:
    """Attributes an output to the sentences of its source, and steers the output by highlights.

    `settings` and `attention_offset` can be replaced at any time, and are saved with the model. `memory_mb` is what
    a batch may take.

    Example:
        generator = FocusGenerator.load("results/cpu/focus/personachat/model")
        generator.steer("persona: i keep bees. [[i play the cello.]] you: any hobbies?").output
    """

    def __init__(self, backbone: Backbone, settings: FocusSettings) -> None:
        self.backbone, self.settings, self.name = backbone, settings, backbone.origin
        self.vectors: FocusVectors | None = None
        self.attention_offset = UNTUNED_OFFSET
        self.memory_mb: float = MEMORY_MB

    def __setattr__(self, name: str, value: object) -> None:
        if name == "settings":
            if not isinstance(value, FocusSettings):
                raise InputError(f"settings takes a pellucid.FocusSettings, not {type(value).__name__}.")
            self.backbone.check_window(max(value.max_source_tokens, value.max_target_tokens))
        super().__setattr__(name, _from_zero_up(value, name) if name in ("attention_offset", "memory_mb") else value)

    @classmethod
    def load(cls, model: str | Path) -> Self:
        """A saved generator, or any Hugging Face encoder-decoder as it is, by name or folder."""
        folder = Path(model)
        if not is_saved(folder):
            backbone = load_encoder_decoder(model)
            # T5 has no limit of its own, and was trained on 512 tokens.
            source = backbone.window(getattr(backbone.model.config, "max_position_embeddings", 512))
            return cls(backbone, FocusSettings(max_source_tokens=source, max_target_tokens=backbone.window(200)))
        config = open_saved(folder, KIND, FocusConfig)
        generator = cls(load_encoder_decoder(folder / "base", config.backbone), config.settings)
        generator.attention_offset, generator.name = config.attention_offset, str(model)
        if (folder / VECTORS).exists():
            generator.load_vectors(folder / VECTORS)
        return generator

    def save(self, folder: str | Path) -> None:
        config = FocusConfig(
            backbone=self.backbone.origin, settings=self.settings, attention_offset=self.attention_offset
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
        write_vectors(Path(path), self._trained_vectors(), self.backbone)

    def attribute(
        self,
        source: str,
        target: str | None = None,
        sentences: Iterable[Span] | None = None,
        *,
        prompt: str | None = None,
        method: AttributionMethod = "loo",
    ) -> Attribution:
        """Score each sentence (or the given spans) of `source` for `target`, or for the model's own output."""
        require_choice(method, AttributionMethod, "method")
        require_text(source, "source")
        spans = split_sentences(source) if sentences is None else require_spans(source, sentences)
        example = FocusExample(source, "", spans, prompt=self._prompt(prompt))
        if target is None:
            (target,) = generate(self.backbone, [example], UNSTEERED, self.settings, self.memory_mb)
        else:
            require_text(target, "target")
        example = replace(example, target=target)
        (scores,) = sentence_scores(self.backbone, [example], method, self.settings, self.memory_mb)
        whole, *claims = (best_first(map(Span.scored, spans, row)) for row in scores.tolist())
        subwords, scored = (read(self.backbone, example, self.settings) for read in (read_source, read_target))
        _warn_of_unread("source", subwords)
        _warn_of_unread("target", scored)
        return Attribution(
            source=source,
            target=target,
            prompt=self._prompt(prompt),
            sentences=whole,
            claims=[
                Claim(**vars(own), sentences=row) for own, row in zip(split_sentences(target), claims, strict=True)
            ],
            target_unread=scored.unread,
            method=method,
            model=self.name,
            unknown=subwords.unknown,
            unread=subwords.unread,
        )

    def steer(
        self,
        source: str,
        highlights: Iterable[Span] | None = None,
        *,
        strength: float = 1.0,
        prompt: str | None = None,
        method: SteeringMethod | None = None,
    ) -> Steering:
        """Generate from `source`, following the given spans, or else what it has in [[double brackets]].

        A `strength` of 0 is unsteered. The default method is the focus vectors, or the attention offset without any.
        """
        require_text(source, "source")
        source, spans = read_marks(source) if highlights is None else (source, require_spans(source, highlights))
        if method is None:
            method = "attention_offset" if self.vectors is None else "focus_vectors"
        strength = _from_zero_up(strength, "strength")
        steerer = self._steerer(method, strength)
        example = FocusExample(source, "", [], spans, self._prompt(prompt))
        subwords = read_source(self.backbone, example, self.settings)
        if strength:
            self.check_highlights(source, spans, prompt=prompt)
        _warn_of_unread("source", subwords)
        steered = strength > 0 and any(map(subwords.positions, spans))
        (output,) = generate(self.backbone, [example], steerer if steered else UNSTEERED, self.settings, self.memory_mb)
        return Steering(
            source=source,
            prompt=self._prompt(prompt),
            highlights=spans,
            strength=strength,
            output=output,
            method=method if steered else "unsteered",
            model=self.name,
            unknown=subwords.unknown,
            unread=subwords.unread,
        )

    def check_highlights(self, source: str, highlights: Sequence[Span], *, prompt: str | None = None) -> None:
        """Refuse a highlight that the model would not read whole."""
        subwords = read_source(self.backbone, FocusExample(source, "", [], prompt=self._prompt(prompt)), self.settings)
        if lost := next((span for span in highlights if any(map(span.overlaps, subwords.unread))), None):
            raise InputError(
                f"The highlight {shorten(lost.text, 50)!r} passes the model's window of {len(subwords.ids)} tokens, "
                f"which ends at character {subwords.unread[0].start}. Shorten the text before it."
            )

    def _steerer(self, method: SteeringMethod, strength: float) -> Steerer:
        require_choice(method, SteeringMethod, "method")
        if method == "focus_vectors":
            return Vectors(self._trained_vectors(), strength)
        if method == "padding" and strength not in (0, 1):
            raise InputError(f"Padding is on or off, so its strength is 1 or 0 and not {strength}.")
        return Padding() if method == "padding" else AttentionOffset(strength * self.attention_offset)

    def _trained_vectors(self) -> FocusVectors:
        if self.vectors is None:
            raise InputError(f"This copy of {self.backbone.origin} has no trained focus vectors.")
        return self.vectors

    def _prompt(self, prompt: str | None) -> str:
        if prompt not in (None, ""):
            require_text(prompt, "prompt")
        return self.settings.prompt if prompt is None else prompt


def _warn_of_unread(name: str, subwords: Subwords) -> None:
    for span in subwords.unread:
        logger.warning(
            "The model reads %d tokens, so the last %d characters of the %s were not read.",
            len(subwords.ids),
            len(span.text),
            name,
        )


def _from_zero_up(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, but it should be a number from 0 up.")
    return float(value)
