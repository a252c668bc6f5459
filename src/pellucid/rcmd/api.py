"""The RCMD scorer: two texts in, a similarity and the word links that add up to it out."""

from collections.abc import Iterable
from math import prod
from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save_file

from pellucid.errors import InputError, require_choice
from pellucid.models.backbones import SMALL_ENCODER, Backbone, load_encoder
from pellucid.models.saving import is_saved, open_saved, saving
from pellucid.rcmd.alignment import leftovers, match_spans, match_words
from pellucid.rcmd.encoding import EncodedText, TokenEncoder
from pellucid.rcmd.links import break_down
from pellucid.rcmd.model import contributions, require_room
from pellucid.rcmd.results import Alignment, Comparison, Sides
from pellucid.rcmd.settings import AlignmentSettings, Method, RCMDSettings, TransportSettings
from pellucid.text.spans import Span, require_spans
from pellucid.text.subwords import require_text
from pellucid.text.windows import count_tokens
from pellucid.training.settings import Settings

KIND = "rcmd"

MAX_TOKENS = 512
"""The window in tokens, unless the encoder sets a shorter one."""


class RCMDConfig(Settings):
    backbone: str
    settings: RCMDSettings
    method: Method
    """The default plan, and the one to train with."""
    transport: TransportSettings
    alignment: AlignmentSettings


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

    def __setattr__(self, name: str, value: object) -> None:
        kind = {"transport": TransportSettings, "alignment": AlignmentSettings}.get(name)
        if kind and not isinstance(value, kind):
            raise InputError(f"{name} takes a pellucid.{kind.__name__}, not {type(value).__name__}.")
        super().__setattr__(name, value)

    @classmethod
    def load(cls, model: str | Path = SMALL_ENCODER, *, max_tokens: int | None = None) -> Self:
        """A saved scorer, or any Hugging Face encoder, by name or folder, as it is.

        `max_tokens` replaces the saved window, or the encoder's own.
        """
        if max_tokens is not None and (not isinstance(max_tokens, int) or max_tokens < 4):
            raise InputError(f"max_tokens should be a whole number from 4 up, not {max_tokens!r}.")
        folder = Path(model)
        if not is_saved(folder):
            backbone = load_encoder(model)
            return cls(backbone, RCMDSettings(max_tokens=max_tokens or backbone.window(MAX_TOKENS)))
        config = open_saved(folder, KIND, RCMDConfig)
        settings = config.settings.model_copy(update={"max_tokens": max_tokens or config.settings.max_tokens})
        scorer = cls(load_encoder(folder / "encoder", config.backbone), settings, config.method)
        scorer.name = str(model)
        scorer.transport, scorer.alignment = config.transport, config.alignment
        scorer.encoder.head.load_state_dict(load_file(folder / "head.safetensors"))
        return scorer

    def save(self, folder: str | Path) -> None:
        config = RCMDConfig(
            backbone=self.backbone.origin,
            settings=self.settings,
            method=self.method,
            transport=self.transport,
            alignment=self.alignment,
        )
        with saving(Path(folder), KIND, config) as staged:
            self.backbone.save(staged / "encoder")
            save_file(self.encoder.head.state_dict(), staged / "head.safetensors")

    def compare(self, a: str, b: str, method: Method | None = None) -> Comparison:
        """`method="mean_pooling"` breaks down the usual cosine of the two mean vectors."""
        return self.compare_many([(a, b)], method)[0]

    def compare_many(self, pairs: Iterable[tuple[str, str]], method: Method | None = None) -> list[Comparison]:
        method = _known(self.method if method is None else method)
        return [
            break_down(
                contributions(a.vectors, b.vectors, method, self.transport),
                a,
                b,
                match_words(self.encoder, a, b, self.alignment),
                method=method,
                model=self.name,
            )
            for a, b in self.encoder.read_pairs(_checked(pairs), self.alignment.depths)
        ]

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
            a=a,
            b=b,
            matches=matches,
            unmatched=Sides(
                leftovers(left, lefts, [match.a for match in matches]),
                leftovers(right, rights, [match.b for match in matches]),
            ),
            method="aligner",
            model=self.name,
            unknown=Sides(left.subwords.unknown, right.subwords.unknown),
            unread=Sides(left.subwords.unread, right.subwords.unread),
        )


def _known(method: Method) -> Method:
    require_choice(method, Method, "method")
    return method


def _checked(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    if isinstance(pairs, str) or not isinstance(pairs, Iterable):
        raise InputError("compare_many takes a list of pairs of texts. Use compare for one.")
    listed = list(pairs)
    for number, pair in enumerate(listed, start=1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"The item at position {number} is not a pair of texts, such as ('A cat.', 'A dog.').")
        for text, side in zip(pair, ["first", "second"], strict=True):
            require_text(text, f"{side} text at position {number}" if len(listed) > 1 else f"{side} text")
    return listed


def _spans_of(encoded: EncodedText, spans: Iterable[Span] | None) -> list[Span]:
    return encoded.words if spans is None else require_spans(encoded.text, spans)
