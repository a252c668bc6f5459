"""A frozen generator that can say which sentences it used, and follow a highlight."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from textwrap import shorten

from torch import Tensor

from pellucid.errors import InputError, require_choice
from pellucid.focus.adapter import Adapter
from pellucid.focus.attribution import AttributionMethod
from pellucid.focus.chat.model import ChatModel
from pellucid.focus.claims import require_room, status_of
from pellucid.focus.encoder_decoder import EncoderDecoder
from pellucid.focus.examples import FocusExample, read_marks
from pellucid.focus.generator import Generator, require_from_zero_up
from pellucid.focus.parts import read_claims
from pellucid.focus.results import Attribution, Claim, Passage, Steering
from pellucid.focus.settings import FocusSettings, SteeringMethod
from pellucid.focus.sources import Passages, checked_question, join_passages
from pellucid.models.backbones import Backbone
from pellucid.models.many import call_for_each
from pellucid.text.legibility import legibility_warning
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import LabelledSpan, ScoredSpan, Span, best_first, require_spans
from pellucid.text.subwords import Subwords, require_text

logger = logging.getLogger(__name__)

EachOrAll = str | Iterable[str | None] | None


class FocusGenerator(Generator):
    """Attributes an output to the sentences of its source, and steers the output by highlights.

    The model is an encoder-decoder or a chat model. `settings` and `attention_offset` can be replaced at any time, and
    are saved with it. `memory_mb` is what a batch may take. Threads may share a generator, and their calls take turns.

    Example:
        generator = FocusGenerator.load("HuggingFaceTB/SmolLM2-135M-Instruct")
        generator.attribute(passages=["We open at nine.", "We sell bread."], question="When do you open?").passages[0]
    """

    def __init__(self, backbone: Backbone, settings: FocusSettings) -> None:
        super().__init__(backbone, settings)
        with backbone.lock:
            self.adapter: Adapter = ChatModel(self) if self.is_chat else EncoderDecoder(self)

    def attribute(
        self,
        source: str | None = None,
        target: str | None = None,
        sentences: Iterable[Span] | None = None,
        *,
        passages: Passages | None = None,
        question: str | None = None,
        prompt: str | None = None,
        method: AttributionMethod | None = None,
        verify: int = 0,
    ) -> Attribution:
        """Score each sentence (or the given spans) of `source` for `target`, or for the model's own output.

        `passages` can take the source's place, and get scores too. The default method is `loo`, or for a chat model
        `cached_loo`, whose scores are estimates until `verify` really deletes that many of the best sentences.
        """
        method = self.adapter.default_method if method is None else method
        require_choice(method, AttributionMethod, "method")
        if isinstance(verify, bool) or not isinstance(verify, int) or verify < 0:
            raise InputError(f"verify is {verify!r}, but it should be a number of sentences, such as 3.")
        source, parts = join_passages(source, passages)
        spans = split_sentences(source) if sentences is None else require_spans(source, sentences)
        if target is not None:
            require_text(target, "target")
        example = FocusExample(source, target or "", spans, [], self._prompt(prompt), checked_question(question))
        with self.backbone.lock:
            return self._attribute(example, parts, method, verify)

    def attribute_many(
        self,
        sources: Iterable[str] | None = None,
        targets: Iterable[str | None] | None = None,
        *,
        passages: Iterable[Passages] | None = None,
        question: EachOrAll = None,
        prompt: str | None = None,
        method: AttributionMethod | None = None,
        verify: int = 0,
    ) -> list[Attribution]:
        """`targets` and `passages` have an item for each input. `question` has too, or is one text for them all."""
        verb, first = (
            partial(self.attribute, prompt=prompt, method=method, verify=verify),
            "passages" if sources is None else "source",
        )
        return call_for_each(verb, first, source=sources, target=targets, passages=passages, question=question)

    def steer(
        self,
        source: str | None = None,
        highlights: Iterable[Span] | None = None,
        *,
        passages: Passages | None = None,
        question: str | None = None,
        strength: float = 1.0,
        prompt: str | None = None,
        method: SteeringMethod | None = None,
        with_unsteered: bool = False,
    ) -> Steering:
        """Generate from `source`, following the given spans, or else what it has in [[double brackets]].

        A `strength` of 0 is unsteered. The default method is the focus vectors; without any, `attention_offset` if
        that was tuned or set; and otherwise `adaptive_offset`. `with_unsteered` writes that output too.
        """
        source, _ = join_passages(source, passages)
        source, spans = read_marks(source) if highlights is None else (source, require_spans(source, highlights))
        strength = require_from_zero_up(strength, "strength")
        method = self._steering_method(method, strength)
        example = FocusExample(source, "", [], spans, self._prompt(prompt), checked_question(question))
        with self.backbone.lock:  # Steering hooks into the model, so it would reach other threads' calls
            if strength:
                self.check_highlights(source, spans, prompt=prompt, question=question)
            subwords, _ = self.adapter.read(example)
            _warn_of_unread("source", subwords)
            steered = strength > 0 and any(map(subwords.positions, spans))
            output = self.adapter.write(example, method if steered else None, strength)
            unsteered = (self.adapter.write(example) if steered else output) if with_unsteered else None
            warning = legibility_warning(self.backbone.tokenizer, {"source": source}, subwords.unknown)
        return Steering(
            warning=warning,
            source=source,
            question=example.question,
            prompt=self._prompt(prompt),
            highlights=spans,
            strength=strength,
            output=output,
            unsteered=unsteered,
            method=method if steered else "unsteered",
            model=self.name,
            precision=self.backbone.precision,
            unknown=subwords.unknown,
            unread=subwords.unread,
        )

    def steer_many(
        self,
        sources: Iterable[str] | None = None,
        highlights: Iterable[Iterable[Span] | None] | None = None,
        *,
        passages: Iterable[Passages] | None = None,
        question: EachOrAll = None,
        strength: float = 1.0,
        prompt: str | None = None,
        method: SteeringMethod | None = None,
        with_unsteered: bool = False,
    ) -> list[Steering]:
        """`highlights` and `passages` have an item for each input. `question` has too, or is one text for them all."""
        verb, first = (
            partial(self.steer, strength=strength, prompt=prompt, method=method, with_unsteered=with_unsteered),
            "passages" if sources is None else "source",
        )
        return call_for_each(verb, first, source=sources, highlights=highlights, passages=passages, question=question)

    def check_highlights(
        self, source: str, highlights: Sequence[Span], *, prompt: str | None = None, question: str | None = None
    ) -> None:
        """Refuse a highlight that the model would not read whole."""
        with self.backbone.lock:
            subwords, _ = self.adapter.read(
                FocusExample(source, "", [], [], self._prompt(prompt), checked_question(question))
            )
        if lost := next((span for span in highlights if any(map(span.overlaps, subwords.unread))), None):
            raise InputError(
                f"The highlight {shorten(lost.text, 50)!r} passes the model's window of {len(subwords.ids)} tokens, "
                f"which ends at character {subwords.unread[0].start}. Shorten the text before it."
            )

    def _attribute(
        self, example: FocusExample, passages: list[LabelledSpan], method: AttributionMethod, verify: int
    ) -> Attribution:
        if not example.target:
            example = replace(example, target=self.adapter.write(example))
        source, target = self.adapter.read(example)
        _warn_of_unread("source", source)
        _warn_of_unread("target", target)
        end = source.unread[0].start if source.unread else len(example.source)
        unread = [span for span in example.sentences if span.start >= end]
        example = replace(example, sentences=[span for span in example.sentences if span.start < end])
        passages, read = [span for span in passages if span.start < end], read_claims(example.target, target)
        require_room(len(read), [*example.sentences, *passages])
        scores = self.adapter.attribute(example, passages, method, verify)

        def ranked(row: int) -> list[ScoredSpan]:
            return best_first(map(Span.scored, example.sentences, scores.sentences[row].tolist()))

        claims = [
            Claim(
                **vars(claim),
                sentences=ranked(1 + n),
                status=status_of(scores.log_probabilities[n], scores.falls[n]),
                log_probability=scores.log_probabilities[n],
                passages=_ranked_passages(passages, scores.passages[1 + n]),
                repeats=list(scores.repeats[n]) if scores.repeats else [],
            )
            for n, claim in enumerate(read)
        ]
        rest = split_sentences(example.target)[len(read) :]
        claims += [Claim(**vars(claim), sentences=[ScoredSpan("", 0, 0, 0.0)], status="unread") for claim in rest]
        named = {"source": example.source, "target": example.target}
        return Attribution(
            warning=legibility_warning(self.backbone.tokenizer, named, [*source.unknown, *target.unknown]),
            source=example.source,
            question=example.question,
            target=example.target,
            prompt=example.prompt or "",
            sentences=[*ranked(0), *(span.scored(0.0) for span in unread)],
            passages=_ranked_passages(passages, scores.passages[0]),
            claims=claims,
            verified=scores.verified,
            target_unread=target.unread,
            method=method,
            model=self.name,
            precision=self.backbone.precision,
            unknown=source.unknown,
            unread=source.unread,
        )

    def _steering_method(self, method: SteeringMethod | None, strength: float) -> SteeringMethod:
        if method is None:
            untrained: SteeringMethod = "attention_offset" if self.offset_chosen else "adaptive_offset"
            method = untrained if self.vectors is None else "focus_vectors"
        require_choice(method, SteeringMethod, "method")
        if method == "focus_vectors":
            self.trained_vectors()
        if method == "padding" and strength not in (0, 1):
            raise InputError(f"Padding is on or off, so its strength is 1 or 0 and not {strength}.")
        return method

    def _prompt(self, prompt: str | None) -> str:
        if prompt not in (None, ""):
            require_text(prompt, "prompt")
        return self.settings.prompt if prompt is None else prompt


def _ranked_passages(passages: Sequence[LabelledSpan], scores: Tensor) -> list[Passage]:
    scored = zip(passages, scores.tolist(), strict=True)
    return best_first(Passage(span.text, span.start, span.end, score, span.label) for span, score in scored)


def _warn_of_unread(name: str, subwords: Subwords) -> None:
    for span in subwords.unread:
        logger.warning(
            "The model reads %d tokens, so the last %d characters of the %s were not read.",
            len(subwords.ids),
            len(span.text),
            name,
        )
