"""A frozen encoder-decoder that can say which sentences it used, and follow a highlight."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import shorten

from pellucid.errors import InputError, require_choice
from pellucid.focus.attribution import AttributionMethod, sentence_scores
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.generation import generate
from pellucid.focus.generator import Generator, require_from_zero_up
from pellucid.focus.results import Attribution, Claim, Steering
from pellucid.focus.settings import SteeringMethod
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.tokens import read_source, read_target
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span, best_first, require_spans
from pellucid.text.subwords import Subwords, require_text

logger = logging.getLogger(__name__)


class FocusGenerator(Generator):
    """Attributes an output to the sentences of its source, and steers the output by highlights.

    `settings` and `attention_offset` can be replaced at any time, and are saved with the model. `memory_mb` is what
    a batch may take.

    Example:
        generator = FocusGenerator.load("results/cpu/focus/personachat/model")
        generator.steer("persona: i keep bees. [[i play the cello.]] you: any hobbies?").output
    """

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
                Claim(**vars(claim), sentences=row) for claim, row in zip(split_sentences(target), claims, strict=True)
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
        strength = require_from_zero_up(strength, "strength")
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
