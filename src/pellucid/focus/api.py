"""A frozen encoder-decoder that can say which sentences it used, and follow a highlight."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import shorten

from pellucid.errors import InputError, require_choice
from pellucid.focus.attribution import AttributionMethod, sentence_scores
from pellucid.focus.claims import claim_log_probabilities, falls_without_best, require_room, status_of
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.generation import generate
from pellucid.focus.generator import Generator, require_from_zero_up
from pellucid.focus.parts import read_claims
from pellucid.focus.results import Attribution, Claim, Steering
from pellucid.focus.settings import SteeringMethod
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Padding, Steerer, Vectors
from pellucid.focus.tokens import read_source, read_target
from pellucid.text.legibility import legibility_warning
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import ScoredSpan, Span, best_first, require_spans
from pellucid.text.subwords import Subwords, require_text

logger = logging.getLogger(__name__)


class FocusGenerator(Generator):
    """Attributes an output to the sentences of its source, and steers the output by highlights.

    `settings` and `attention_offset` can be replaced at any time, and are saved with the model. `memory_mb` is what
    a batch may take. Threads may share a generator, and their calls take turns.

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
        if target is not None:
            require_text(target, "target")
        with self.backbone.lock:
            return self._attribute(FocusExample(source, target or "", spans, prompt=self._prompt(prompt)), method)

    def _attribute(self, example: FocusExample, method: AttributionMethod) -> Attribution:
        if not example.target:
            (written,) = generate(self.backbone, [example], UNSTEERED, self.settings, self.memory_mb)
            example = replace(example, target=written)
        # `max_target_tokens` bounds what is written. A target that is given is read as far as the model can.
        window = max(self.settings.max_target_tokens, self.backbone.conventions.window("decoder"))
        settings = self.settings.model_copy(update={"max_target_tokens": window})
        source, target = (read(self.backbone, example, settings) for read in (read_source, read_target))
        _warn_of_unread("source", source)
        _warn_of_unread("target", target)
        end = source.unread[0].start if source.unread else len(example.source)
        unread = [span for span in example.sentences if span.start >= end]
        example = replace(example, sentences=[span for span in example.sentences if span.start < end])
        read = read_claims(example.target, target)
        require_room(len(read), example.sentences)

        (scores,) = sentence_scores(self.backbone, [example], method, settings, self.memory_mb)
        whole, *rankings = (best_first(map(Span.scored, example.sentences, row)) for row in scores.tolist())
        if method == "loo" or not scores[1:].numel():
            falls = [ranking[0].score if ranking else 0 for ranking in rankings]
        else:
            falls = falls_without_best(self.backbone, example, scores[1:], settings, self.memory_mb)
        values = claim_log_probabilities(self.backbone, example, settings) if read else []
        claims = [
            Claim(**vars(claim), sentences=ranking, status=status_of(value, fall), log_probability=value)
            for claim, ranking, fall, value in zip(read, rankings, falls, values, strict=True)
        ]
        rest = split_sentences(example.target)[len(read) :]
        claims += [Claim(**vars(claim), sentences=[ScoredSpan("", 0, 0, 0.0)], status="unread") for claim in rest]
        named = {"source": example.source, "target": example.target}
        return Attribution(
            warning=legibility_warning(self.backbone.tokenizer, named, [*source.unknown, *target.unknown]),
            source=example.source,
            target=example.target,
            prompt=example.prompt or "",
            sentences=[*whole, *(span.scored(0.0) for span in unread)],
            claims=claims,
            target_unread=target.unread,
            method=method,
            model=self.name,
            unknown=source.unknown,
            unread=source.unread,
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
        with self.backbone.lock:  # Steering hooks into the model, so it would reach other threads' calls
            subwords = read_source(self.backbone, example, self.settings)
            if strength:
                self.check_highlights(source, spans, prompt=prompt)
            _warn_of_unread("source", subwords)
            steered = strength > 0 and any(map(subwords.positions, spans))
            steerer = steerer if steered else UNSTEERED
            (output,) = generate(self.backbone, [example], steerer, self.settings, self.memory_mb)
            warning = legibility_warning(self.backbone.tokenizer, {"source": source}, subwords.unknown)
        return Steering(
            warning=warning,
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
