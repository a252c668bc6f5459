"""Evidence for a classifier that was not built to give any, by really deleting each phrase."""

import logging
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from pellucid.errors import InputError, require_choice
from pellucid.models.backbones import Backbone, in_memory, load_sequence_classifier
from pellucid.models.batching import map_by_length
from pellucid.models.many import one_each
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parse, Parser
from pellucid.selfexplain.deletion.explained import Explained
from pellucid.selfexplain.deletion.in_windows import measure_in_windows
from pellucid.selfexplain.deletion.measuring import measure_deletions
from pellucid.selfexplain.deletion.narrowing import Budget, narrow
from pellucid.selfexplain.phrases import deletable, deletable_in_windows, strongest
from pellucid.selfexplain.results import Classification, Phrase
from pellucid.selfexplain.settings import ProblemType
from pellucid.selfexplain.windows import mean_logits, weighted_mean, window_logits
from pellucid.text.legibility import legibility_warning
from pellucid.text.results import Precision
from pellucid.text.spans import Span, best_first
from pellucid.text.subwords import Subwords, as_prefix, require_text, require_texts, split_pairs
from pellucid.text.windows import Window, split_windows, unknown_in

logger = logging.getLogger(__name__)

MAX_PHRASE_WORDS = 5


class PostHocClassifier:
    """Labels a text with any Hugging Face classifier, and shows what deleting each phrase does to that label.

    It costs a pass of the model for every word and short phrase, up to about 60 passes for a long text. `problem_type`
    says what the outputs are, where the model's config does not. `prompt` is put before each text, and is no evidence.

    Example:
        classifier = PostHocClassifier.load("distilbert/distilbert-base-uncased-finetuned-sst-2-english")
        classifier.classify("A slow start, but a wonderful ending.").phrases[0].probability_without
    """

    def __init__(self, backbone: Backbone, problem_type: ProblemType | None = None, prompt: str | None = None) -> None:
        config = backbone.model.config
        self.backbone, self.prompt, self.max_tokens = backbone, as_prefix(prompt), backbone.conventions.window()
        self.labels = [str(config.id2label[number]) for number in range(config.num_labels)]
        # Where the config is silent, this is what the text-classification pipeline of transformers does.
        usual: ProblemType = "single_label_classification" if self.labels[1:] else "multi_label_classification"
        self.problem_type: ProblemType = problem_type or config.problem_type or usual
        require_choice(self.problem_type, ProblemType, "problem_type")
        if self.problem_type == "single_label_classification" and not self.labels[1:]:
            raise InputError(f"{backbone.origin} has one output, so it cannot choose among labels.")

    @classmethod
    def load(
        cls,
        model: str | Path,
        *,
        problem_type: ProblemType | None = None,
        prompt: str | None = None,
        precision: Precision = "exact",
    ) -> Self:
        """By name or folder."""
        return cls(load_sequence_classifier(model).at(precision), problem_type, prompt)

    @classmethod
    def from_model(
        cls, model: Any, tokenizer: Any, *, problem_type: ProblemType | None = None, prompt: str | None = None
    ) -> Self:
        """A model for sequence classification that is already in memory. It is put in evaluation mode."""
        classifier = cls(in_memory(model, tokenizer), problem_type, prompt)
        if type(model).__name__.endswith("ForMultipleChoice"):
            raise InputError(f"A {type(model).__name__} gives no label to a whole text. Use a sequence classifier.")
        classifier._logits(["The film was good, and so was the book."])
        return classifier

    @cached_property
    def parser(self) -> Parser:
        return load_parser(precision=self.backbone.precision)

    def classify(
        self, text: str, text_pair: str | None = None, *, label: str | None = None, exhaustive: bool = False
    ) -> Classification:
        """`text_pair` is a second text, such as a hypothesis or a passage. `label` is the one to explain.

        Past about a hundred words, only the promising phrases are deleted, unless it is to be `exhaustive`.
        """
        return self.classify_many([text], [text_pair], label=label, exhaustive=exhaustive)[0]

    def classify_many(
        self,
        texts: Iterable[str],
        text_pair: Iterable[str | None] | None = None,
        *,
        label: str | None = None,
        exhaustive: bool = False,
    ) -> list[Classification]:
        """`text_pair` has a second text, or None, for each of `texts`, or is one text for them all."""
        texts, explained = require_texts(texts), Explained.named(label, self.labels, self.problem_type)
        seconds = _require_seconds(text_pair, len(texts))
        alone = [text for text, second in zip(texts, seconds, strict=True) if second is None]
        separator = self.backbone.tokenizer.sep_token
        if separator and any(separator in text for text in alone):
            logger.warning("%s is read as text. Give a second text as text_pair, or with --text-pair.", separator)
        results = iter(self._explain_texts(self.parser.parse(alone), explained, exhaustive))
        return [
            next(results) if second is None else self._explain_pair(text, second, explained, exhaustive)
            for text, second in zip(texts, seconds, strict=True)
        ]

    def logits(self, texts: Iterable[str], text_pair: Iterable[str | None] | None = None) -> Tensor:
        """[text, label], in the order of `labels`, from one pass for each text."""
        texts = require_texts(texts)
        seconds = _require_seconds(text_pair, len(texts))
        pairs = [(text, second) for text, second in zip(texts, seconds, strict=True) if second is not None]
        logits, paired = torch.zeros(len(texts), len(self.labels)), torch.tensor([bool(second) for second in seconds])
        if pairs:
            logits[paired] = self._each_logits([sides[0] for sides in self._split(pairs)])
        if alone := [text for text, second in zip(texts, seconds, strict=True) if second is None]:
            logits[~paired] = self._logits(alone)
        return logits

    def _explain_texts(self, parses: Sequence[Parse], explained: Explained, exhaustive: bool) -> list[Classification]:
        covered = self._windows([parse.text for parse in parses])
        logits = window_logits(self._batch_logits, covered, padding=False)
        phrases = [deletable_in_windows(*text, MAX_PHRASE_WORDS) for text in zip(parses, covered, strict=True)]
        budgets = [Budget.of([len(window.subwords.ids) for window in windows]) for windows in covered]
        every = [[span for spans in windows for span in spans] for windows in phrases]
        long = {n for n, spans in enumerate(every) if not (exhaustive or budgets[n].covers(len(spans)))}

        def measure(number: int, spans: list[Span]) -> list[Phrase]:
            return measure_in_windows(self._logits, [covered[number]], [logits[number]], [spans], explained)[0]

        of_short_texts = [[] if n in long else spans for n, spans in enumerate(every)]
        measured = measure_in_windows(self._logits, covered, logits, of_short_texts, explained)
        for n in long:
            measured[n] = narrow(
                parses[n].text,
                phrases[n],
                budgets[n],
                measure=partial(measure, n),
                classify=self._logits,
                explained=explained,
                logits=weighted_mean(logits[n], covered[n]),
            )
        return [
            self._result(
                weighted_mean(rows, windows),
                explained,
                warning=legibility_warning(self.backbone.tokenizer, {"text": parse.text}, unknown_in(windows)),
                text=parse.text,
                phrases=best_first(strongest(found)),
                unknown=unknown_in(windows),
                unread=[],
                windows=len(windows),
                exhaustive=number not in long,
            )
            for number, (parse, windows, rows, found) in enumerate(zip(parses, covered, logits, measured, strict=True))
        ]

    def _explain_pair(self, text: str, text_pair: str, explained: Explained, exhaustive: bool) -> Classification:
        """A pair has one window. What does not fit is cut off first, so that a deletion lets no more text in."""
        ((first, second),) = self._split([(text, text_pair)])
        (logits,) = self._each_logits([first])
        a, b = (
            whole[: side.unread[0].start].rstrip() if side.unread else whole
            for whole, side in [(text, first), (text_pair, second)]
        )

        def classify(side: int, variants: Sequence[str]) -> Tensor:
            pairs = self._split([(a, variant) if side else (variant, b) for variant in variants])
            return self._each_logits([sides[0] for sides in pairs])

        def measure(side: int, spans: list[Span]) -> list[Phrase]:
            return measure_deletions(partial(classify, side), [(a, b)[side]], [logits], [spans], explained)[0]

        phrases, budget, narrowed = [], Budget.of([len(first.ids)]), False
        for side, (parse, subwords) in enumerate(zip(self.parser.parse([a, b]), (first, second), strict=True)):
            spans = deletable(parse, subwords, MAX_PHRASE_WORDS)
            if exhaustive or budget.covers(len(spans)):
                measured = measure(side, spans)
            else:
                narrowed = True
                measured = narrow(
                    parse.text,
                    [spans],
                    budget,
                    measure=partial(measure, side),
                    classify=partial(classify, side),
                    explained=explained,
                    logits=logits,
                )
            phrases.append(best_first(strongest(measured)))
        named = {"first text": a, "second text": b}
        return self._result(
            logits,
            explained,
            warning=legibility_warning(self.backbone.tokenizer, named, [*first.unknown, *second.unknown]),
            text=text,
            phrases=phrases[0],
            unknown=first.unknown,
            unread=first.unread,
            text_pair=text_pair,
            pair_phrases=phrases[1],
            pair_unknown=second.unknown,
            pair_unread=second.unread,
            exhaustive=not narrowed,
        )

    def _result(self, logits: Tensor, explained: Explained, **evidence: Any) -> Classification:
        prediction = explained.prediction(logits, self.labels)
        return Classification(
            method="post_hoc_deletion",
            model=self.backbone.origin,
            precision=self.backbone.precision,
            concepts=[],
            **prediction,
            **evidence,
        )

    def _windows(self, texts: Sequence[str]) -> list[list[Window]]:
        return split_windows(self.backbone.tokenizer, texts, self.max_tokens, self.prompt)

    def _split(self, pairs: Sequence[tuple[str, str]]) -> list[list[Subwords]]:
        return split_pairs(self.backbone.tokenizer, pairs, self.max_tokens, prompt=self.prompt)

    def _logits(self, texts: Sequence[str]) -> Tensor:
        return mean_logits(self._batch_logits, self._windows(texts), padding=False)

    def _each_logits(self, inputs: Sequence[Subwords]) -> Tensor:
        rows = map_by_length(
            lambda batch: list(self._batch_logits(batch)), inputs, lambda row: len(row.ids), "labelling", padding=False
        )
        return torch.stack(rows)

    def _batch_logits(self, batch: Sequence[Subwords]) -> Tensor:
        """[text, label] on the CPU, for texts of one length."""
        model = self.backbone.model
        if getattr(model.config, "pad_token_id", None) is None and batch[1:]:  # Such a GPT refuses any batch
            return torch.cat([self._batch_logits([text]) for text in batch])
        logits: Tensor | None = getattr(model(**self.backbone.conventions.inputs(batch)), "logits", None)
        if logits is None or logits.shape != (len(batch), len(self.labels)):
            raise InputError(f"A {type(model).__name__} gives no label to a whole text. Use a sequence classifier.")
        return logits.float().cpu()


def _require_seconds(text_pair: Iterable[str | None] | None, count: int) -> list[str | None]:
    seconds = one_each(text_pair, count, "text_pair")
    for number, second in enumerate(seconds, start=1):
        if second is not None:
            require_text(second, f"text_pair at position {number}" if count > 1 else "text_pair")
    return seconds
