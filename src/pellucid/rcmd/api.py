"""The RCMD scorer: two texts in, a similarity and the word links that add up to it out."""

import logging
from collections.abc import Iterable
from math import prod
from pathlib import Path
from typing import Any, Self

from safetensors.torch import load_file, save_file
from tokenizers import normalizers

from pellucid.errors import InputError, require_choice
from pellucid.models.backbones import SMALL_ENCODER, Backbone, in_memory, load_encoder
from pellucid.models.saving import is_saved, open_saved, saving
from pellucid.rcmd.alignment import leftovers, match_spans, match_words
from pellucid.rcmd.encoding import EncodedText, TokenEncoder
from pellucid.rcmd.links import break_down
from pellucid.rcmd.model import contributions, require_room
from pellucid.rcmd.pooling import Pooling
from pellucid.rcmd.results import Alignment, Comparison, Sides
from pellucid.rcmd.sentence_models import SentenceModel, read_sentence_model
from pellucid.rcmd.settings import AlignmentSettings, Method, PoolingSettings, RCMDSettings, TransportSettings
from pellucid.text.legibility import legibility_warning
from pellucid.text.results import Precision
from pellucid.text.spans import Span, require_spans
from pellucid.text.subwords import as_list, as_prefix, require_text
from pellucid.text.windows import count_tokens
from pellucid.training.settings import Settings

KIND = "rcmd"

logger = logging.getLogger(__name__)


class RCMDConfig(Settings):
    backbone: str
    settings: RCMDSettings
    method: Method
    """The default plan, and the one to train with."""
    transport: TransportSettings
    alignment: AlignmentSettings
    pooling: PoolingSettings = PoolingSettings()
    prompts: tuple[str, str] = ("", "")
    lower_case: bool = False


class RCMDScorer:
    """Scores how alike two texts are, and shows which words made the score.

    `transport` and `alignment` can be replaced at any time, and are saved with the model.

    Example:
        scorer = RCMDScorer.load()
        scorer.compare("The plan was approved.", "The plan was not approved.").unmatched.b
    """

    def __init__(self, backbone: Backbone, settings: RCMDSettings, method: Method = "rcmd") -> None:
        self.backbone, self.settings, self.method = backbone, settings, _known(method)
        self.name = backbone.origin
        self.encoder = TokenEncoder(backbone, settings)
        self.transport, self.alignment = TransportSettings(), AlignmentSettings()
        self.pooling, self._lower_case = Pooling(), False

    def __setattr__(self, name: str, value: object) -> None:
        kind = {"transport": TransportSettings, "alignment": AlignmentSettings}.get(name)
        if kind and not isinstance(value, kind):
            raise InputError(f"{name} takes a pellucid.{kind.__name__}, not {type(value).__name__}.")
        super().__setattr__(name, value)

    @classmethod
    def load(
        cls,
        model: str | Path = SMALL_ENCODER,
        *,
        max_tokens: int | None = None,
        prompt: str | None = None,
        b_prompt: str | None = None,
        precision: Precision = "exact",
    ) -> Self:
        """A saved scorer, or any Hugging Face encoder, by name or folder, as it is.

        `max_tokens` replaces the saved window, or the encoder's own. `prompt`, such as e5's `query:`, is put before
        each text in place of the model's default one, and `b_prompt` before the second. Neither is ever evidence.
        """
        _check_max_tokens(max_tokens)
        scorer = cls.to_train(model, max_tokens)
        scorer.backbone = scorer.backbone.at(precision)
        if not is_saved(Path(model)):
            _check_head(scorer.backbone, scorer.backbone.model.config.architectures or [])
        return scorer._prompted(prompt, b_prompt)

    @classmethod
    def from_model(
        cls,
        model: Any,
        tokenizer: Any,
        *,
        max_tokens: int | None = None,
        prompt: str | None = None,
        b_prompt: str | None = None,
    ) -> Self:
        """Like `load`, for an encoder that is already in memory. It is put in evaluation mode."""
        _check_max_tokens(max_tokens)
        whole = in_memory(model, tokenizer)
        _check_head(whole, [type(model).__name__])
        if model.config.is_encoder_decoder:
            raise InputError(f"{whole.origin} is an encoder-decoder. Give an encoder, such as BERT.")
        backbone = Backbone(model.base_model, tokenizer, whole.origin)
        settings = RCMDSettings(max_tokens=max_tokens or backbone.conventions.window())
        return cls(backbone, settings)._prompted(prompt, b_prompt)

    @classmethod
    def to_train(cls, model: str | Path, max_tokens: int | None = None) -> Self:
        """Like `load`, but any model's encoder will do, since training gives it a new task."""
        folder = Path(model)
        if not is_saved(folder):
            backbone = load_encoder(model)
            described = read_sentence_model(backbone.origin)
            window = max_tokens or backbone.window(described.window or backbone.conventions.window())
            scorer = cls(backbone, RCMDSettings(max_tokens=window))
            scorer._follow(described)
            return scorer
        config = open_saved(folder, KIND, RCMDConfig)
        backbone = load_encoder(folder / "encoder", config.backbone)
        window = max_tokens or backbone.window(config.settings.max_tokens)
        scorer = cls(backbone, config.settings.model_copy(update={"max_tokens": window}), config.method)
        scorer.name = str(model)
        scorer.transport, scorer.alignment = config.transport, config.alignment
        scorer.encoder.head.load_state_dict(load_file(folder / "head.safetensors"))
        weights = load_file(folder / "pooling.safetensors") if config.pooling.layers else {}
        scorer._follow(SentenceModel(Pooling(config.pooling, weights), lower_case=config.lower_case))
        scorer.encoder.prompts = config.prompts
        return scorer

    def save(self, folder: str | Path) -> None:
        config = RCMDConfig(
            backbone=self.backbone.origin,
            settings=self.settings,
            method=self.method,
            transport=self.transport,
            alignment=self.alignment,
            pooling=self.pooling.settings,
            prompts=self.encoder.prompts,
            lower_case=self._lower_case,
        )
        with saving(Path(folder), KIND, config) as staged:
            self.backbone.save(staged / "encoder")
            save_file(self.encoder.head.state_dict(), staged / "head.safetensors")
            if config.pooling.layers:
                save_file(dict(self.pooling.weights), staged / "pooling.safetensors")

    def compare(self, a: str, b: str, method: Method | None = None) -> Comparison:
        """`method="mean_pooling"` breaks down the usual cosine of two sentence vectors, pooled as the model says."""
        return self.compare_many([(a, b)], method)[0]

    def compare_many(self, pairs: Iterable[tuple[str, str]], method: Method | None = None) -> list[Comparison]:
        method = _known(self.method if method is None else method)
        results = []
        for a, b in self.encoder.read_pairs(_checked(pairs), self.alignment.depths):
            x, y = (self.pooling.shares(text) if method == "mean_pooling" else text.vectors for text in (a, b))
            parts, matches = (
                contributions(x, y, method, self.transport),
                match_words(self.encoder, a, b, self.alignment),
            )
            precision, warning = self.backbone.precision, self._warning(a, b)
            results.append(
                break_down(parts, a, b, matches, method=method, model=self.name, precision=precision, warning=warning)
            )
        return results

    def check_lengths(self, a: str, b: str, method: Method | None = None) -> None:
        """Refuse a pair that is too long to compare, without encoding it."""
        require_room(prod(map(count_tokens, self.encoder.windows([a, b]))), method or self.method)

    def align(
        self, a: str, b: str, a_spans: Iterable[Span] | None = None, b_spans: Iterable[Span] | None = None
    ) -> Alignment:
        """Pair the two texts' words, or your own chunks of them. Some may get no partner."""
        ((left, right),) = self.encoder.read_pairs(_checked([(a, b)]), self.alignment.depths)
        lefts, rights = _spans_of(left, a_spans), _spans_of(right, b_spans)
        if a_spans is None and b_spans is None:
            matches = match_words(self.encoder, left, right, self.alignment)
        else:
            matches = match_spans(self.encoder, left, lefts, right, rights, self.alignment)
        return Alignment(
            warning=self._warning(left, right),
            a=a,
            b=b,
            matches=matches,
            unmatched=Sides(
                leftovers(left, lefts, [match.a for match in matches]),
                leftovers(right, rights, [match.b for match in matches]),
            ),
            method="aligner",
            model=self.name,
            precision=self.backbone.precision,
            unknown=Sides(left.subwords.unknown, right.subwords.unknown),
            unread=Sides(left.subwords.unread, right.subwords.unread),
        )

    def _follow(self, model: SentenceModel) -> None:
        self.pooling, self._lower_case, self.encoder.prompts = model.pooling, model.lower_case, (model.prompt,) * 2
        if model.lower_case:
            backend = self.backbone.tokenizer.backend_tokenizer
            backend.normalizer = normalizers.Sequence([normalizers.Lowercase(), *filter(None, [backend.normalizer])])

    def _prompted(self, prompt: str | None, b_prompt: str | None) -> Self:
        first, second = self.encoder.prompts if prompt is None else (as_prefix(prompt),) * 2
        self.encoder.prompts = first, second if b_prompt is None else as_prefix(b_prompt)
        return self

    def _warning(self, a: EncodedText, b: EncodedText) -> str | None:
        named = {"first text": a.text, "second text": b.text}
        warning = legibility_warning(self.backbone.tokenizer, named, [*a.subwords.unknown, *b.subwords.unknown])
        first, second = ({span.text for span in text.subwords.unknown} for text in (a, b))
        if warning is None and first - second and second - first:
            return f"The model cannot tell {min(first - second)} from {min(second - first)}, since it knows neither."
        return warning


def _check_max_tokens(max_tokens: int | None) -> None:
    if max_tokens is not None and (not isinstance(max_tokens, int) or max_tokens < 4):
        raise InputError(f"max_tokens should be a whole number from 4 up, not {max_tokens!r}.")


def _check_head(backbone: Backbone, architectures: Iterable[str]) -> None:
    """Without its head, a model that scores pairs would give plausible scores that are not its own."""
    if not any(name.endswith("ForSequenceClassification") for name in architectures):
        return
    advice = "To explain its own scores, use classify with text_pair, or --text-pair."
    if backbone.model.config.num_labels == 1:
        raise InputError(f"{backbone.origin} is a cross-encoder, which scores two texts read together. {advice}")
    logger.warning("%s is a classifier, and compare uses only the encoder under its head. %s", backbone.origin, advice)


def _known(method: Method) -> Method:
    require_choice(method, Method, "method")
    return method


def _checked(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError("compare_many takes a list of pairs of texts. Use compare for one.")
    listed = as_list(pairs.to_numpy() if hasattr(pairs, "to_numpy") else pairs, "pairs")  # A table's rows are pairs
    for number, pair in enumerate(listed, start=1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"The item at position {number} is not a pair of texts, such as ('A cat.', 'A dog.').")
        for text, side in zip(pair, ["first", "second"], strict=True):
            require_text(text, f"{side} text at position {number}" if len(listed) > 1 else f"{side} text")
    return listed


def _spans_of(encoded: EncodedText, spans: Iterable[Span] | None) -> list[Span]:
    return encoded.words if spans is None else require_spans(encoded.text, spans)
