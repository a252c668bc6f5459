"""The SelfExplain classifier: text in, label and evidence out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import cosine_similarity

from pellucid.errors import InputError, require_choice
from pellucid.models.backbones import Backbone, load_encoder
from pellucid.models.batching import map_by_length
from pellucid.models.devices import device_of
from pellucid.models.saving import open_saved, saving
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parse, Parser
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.deletion.explained import LIKELIEST, Explained
from pellucid.selfexplain.deletion.head import DeletionHead, expand, head_inputs
from pellucid.selfexplain.deletion.in_windows import measure_in_windows
from pellucid.selfexplain.deletion.measuring import measure_deletions
from pellucid.selfexplain.deletion.verifying import (
    verify_predictions,
    verify_ranks,
    verify_shown_predictions,
    verify_within_limit,
)
from pellucid.selfexplain.encoding import Prepared, encode, input_embeddings, phrase_weights, prepare, word_means
from pellucid.selfexplain.model import SelfExplainLayers, pool
from pellucid.selfexplain.outputs import ClassifierOutput, combine
from pellucid.selfexplain.phrases import strongest, without_overlaps
from pellucid.selfexplain.plain import PlainClassifier
from pellucid.selfexplain.results import SHOWN_RANKS, Classification, Phrase, RetrievedConcept
from pellucid.selfexplain.settings import DeletionHeadSettings, Ranking, Retrieval, SelfExplainSettings
from pellucid.text.legibility import legibility_warning
from pellucid.text.results import Precision
from pellucid.text.spans import best_first
from pellucid.text.subwords import require_texts
from pellucid.training.settings import Settings

KIND = "selfexplain"
LONG_VERIFY = 5
"""In a text of several windows the predicted scores are rough, so this many are always measured."""


class SelfExplainConfig(Settings):
    backbone: str
    labels: list[str]
    parser: ParserSettings
    settings: SelfExplainSettings
    deletion_head: DeletionHeadSettings | None = None
    frozen: bool = False
    """Whether only the label layer was fitted, so that LIL and GIL know nothing."""


class SelfExplainClassifier:
    """Labels a text, and shows the phrases behind the label and the nearest training phrases.

    Example:
        classifier = SelfExplainClassifier.load("results/cpu/selfexplain/sst2/model")
        classifier.classify("A slow start, but a wonderful ending.", verify=3).phrases[0]
    """

    def __init__(self, backbone: Backbone, store: ConceptStore, config: SelfExplainConfig) -> None:
        """An untrained classifier. Use `load`, or `train_classifier` and `teach_deletion`, for a trained one."""
        self.backbone, self.store, self.config = backbone, store, config
        self.name = config.backbone
        self.layers = SelfExplainLayers(backbone.model.config.hidden_size, len(config.labels), config.settings)
        self.plain = PlainClassifier(backbone, self.layers, config.labels, config.settings.max_tokens)
        self.deletion_head: DeletionHead | None = None

    @classmethod
    def load(cls, model: str | Path, *, precision: Precision = "exact") -> Self:
        folder = Path(model)
        config = open_saved(folder, KIND, SelfExplainConfig)
        backbone = load_encoder(folder / "encoder", config.backbone).at(precision)
        settings = config.settings.model_copy(update={"max_tokens": backbone.window(config.settings.max_tokens)})
        config = config.model_copy(update={"settings": settings})
        classifier = cls(backbone, ConceptStore.load(folder / "concepts"), config)
        classifier.name = str(folder)
        classifier.layers.load_state_dict(load_file(folder / "layers.safetensors"))
        if config.deletion_head is not None:
            classifier.deletion_head = classifier.new_deletion_head(config.deletion_head)
            classifier.deletion_head.load_state_dict(load_file(folder / "deletion_head.safetensors"))
        return classifier

    def save(self, folder: str | Path) -> None:
        head = self.deletion_head
        config = self.config.model_copy(update={"deletion_head": None if head is None else head.settings})
        with saving(Path(folder), KIND, config) as staged:
            self.backbone.save(staged / "encoder")
            self.store.save(staged / "concepts")
            save_file(self.layers.state_dict(), staged / "layers.safetensors")
            if head is not None:
                save_file(head.state_dict(), staged / "deletion_head.safetensors")

    def new_deletion_head(self, settings: DeletionHeadSettings) -> DeletionHead:
        """An untrained head that fits this classifier."""
        encoder = self.backbone.model
        encoder.set_attn_implementation("eager")  # Fused attention does not return the weights that the head reads
        return DeletionHead(encoder.config, len(self.config.labels), settings).to(device_of(encoder)).eval()

    @property
    def labels(self) -> list[str]:
        return self.config.labels

    def logits(self, texts: Iterable[str]) -> torch.Tensor:
        """[text, label], in the order of `labels`. With no evidence to find, this is several times as fast."""
        return self.plain.logits(require_texts(texts))

    @cached_property
    def parser(self) -> Parser:
        """The parser that the training texts went through."""
        return load_parser(self.config.parser, self.backbone.precision)

    def classify(
        self,
        text: str,
        ranking: Ranking = "predicted_deletion",
        *,
        verify: int = 0,
        verify_shown: bool = False,
        retrieval: Retrieval = "distinctive",
        label: str | None = None,
    ) -> Classification:
        """Phrases' scores are estimates until they are checked by real deletion, at an encoder pass each.

        `verify` checks that many of the strongest, and `verify_shown` those that a display shows. With a `label` to
        explain, every phrase is deleted. The paper's own explanation is `ranking="lil_paper", retrieval="gil"`.
        """
        return self.classify_many(
            [text], ranking, verify=verify, verify_shown=verify_shown, retrieval=retrieval, label=label
        )[0]

    def classify_many(
        self,
        texts: Iterable[str],
        ranking: Ranking = "predicted_deletion",
        *,
        verify: int = 0,
        verify_shown: bool = False,
        retrieval: Retrieval = "distinctive",
        label: str | None = None,
    ) -> list[Classification]:
        texts = require_texts(texts)
        self._check(ranking, verify, retrieval)
        return self.classify_parsed(
            self.parser.parse(texts),
            ranking,
            verify=verify,
            verify_shown=verify_shown,
            retrieval=retrieval,
            label=label,
        )

    def classify_parsed(
        self,
        parses: Sequence[Parse],
        ranking: Ranking = "predicted_deletion",
        *,
        verify: int = 0,
        verify_shown: bool = False,
        retrieval: Retrieval = "distinctive",
        label: str | None = None,
    ) -> list[Classification]:
        self._check(ranking, verify, retrieval)
        explained = Explained.named(label, self.config.labels, "single_label_classification")
        if label is not None and ranking != "predicted_deletion":
            raise InputError("LIL ranks phrases for the predicted label alone. Choose a ranking or a label, not both.")
        outputs = self.read_whole(parses, ranking, verify, verify_shown=verify_shown, explained=explained)
        return [
            Classification(
                warning=legibility_warning(self.backbone.tokenizer, {"text": parse.text}, output.unknown),
                text=parse.text,
                **explained.prediction(output.logits, self.config.labels),
                phrases=without_overlaps(
                    best_first(strongest(output.phrases) if ranking == "predicted_deletion" else output.phrases)
                ),
                concepts=concepts,
                method=ranking if label is None else "post_hoc_deletion",
                model=self.name,
                precision=self.backbone.precision,
                unknown=list(output.unknown),
                unread=[],
                windows=output.windows,
                exhaustive=output.exhaustive,
            )
            for parse, output, concepts in zip(parses, outputs, self.nearest_concepts(outputs, retrieval), strict=True)
        ]

    def prepare(self, parses: Sequence[Parse]) -> list[Prepared]:
        return prepare(parses, self.backbone, self.config.settings)

    def in_windows(self, parses: Sequence[Parse]) -> list[list[Parse]]:
        """Split each text into parts that are short enough for the encoder to read whole."""
        texts = zip(parses, self.plain.windows([parse.text for parse in parses]), strict=True)
        return [[parse.within(window.span) for window in windows] for parse, windows in texts]

    def read(self, texts: Sequence[Prepared], ranking: Ranking, verify: int = 0) -> list[ClassifierOutput]:
        """Classify each text and score its phrases, reading only its first `max_tokens` tokens."""
        self._check(ranking, verify)
        padding = self.backbone.conventions.ignores_padding
        outputs = map_by_length(lambda batch: self._read(batch, ranking), texts, len, "classifying", padding=padding)
        originals, logits = [text.parse.text for text in texts], [output.logits for output in outputs]
        measure = partial(measure_deletions, self.plain.logits, originals, logits)
        verified = verify_predictions if ranking == "predicted_deletion" else verify_ranks
        return _with_phrases(outputs, verified(measure, _phrases(outputs), [verify] * len(outputs)))

    def read_whole(
        self,
        parses: Sequence[Parse],
        ranking: Ranking,
        verify: int = 0,
        *,
        verify_shown: bool = False,
        explained: Explained = LIKELIEST,
    ) -> list[ClassifierOutput]:
        """Like `read`, for texts of any length. Only the phrases that can be shown as evidence are kept."""
        texts = self.plain.windows([parse.text for parse in parses])
        parts = [parse.within(window.span) for parse, windows in zip(parses, texts, strict=True) for window in windows]
        read = iter(self.read(self.prepare(parts), ranking))
        apart = [list(islice(read, len(windows))) for windows in texts]
        outputs = list(map(combine, apart, texts))
        logits = [torch.stack([output.logits for output in window_outputs]) for window_outputs in apart]
        measure = partial(measure_in_windows, self.plain.logits, texts, logits, explained=explained)
        if explained != LIKELIEST:  # The deletion head predicts for the likeliest label alone
            return _with_phrases(outputs, measure(_phrases(outputs)))
        if ranking != "predicted_deletion":
            counts = [max(verify, SHOWN_RANKS * verify_shown)] * len(texts)
            return _with_phrases(outputs, verify_ranks(measure, _phrases(outputs), counts))
        phrases = verify_predictions(measure, _phrases(outputs), [verify] * len(texts))
        phrases = verify_within_limit(measure, phrases, [LONG_VERIFY if windows[1:] else 0 for windows in texts])
        outputs = [
            replace(old, exhaustive=len(kept) == len(old.phrases)) for old, kept in zip(outputs, phrases, strict=True)
        ]
        return _with_phrases(outputs, verify_shown_predictions(measure, phrases) if verify_shown else phrases)

    def nearest_concepts(
        self,
        readings: Sequence[ClassifierOutput],
        retrieval: Retrieval,
        excluded: Sequence[Collection[int]] | None = None,
    ) -> list[list[RetrievedConcept]]:
        """`excluded` has ids in the whole store, so it is not for the `distinctive` retrieval."""
        if not readings:
            return []
        # A concept is a mean of tokens. Against the sentence token, a few of them are nearest to every text.
        queries = torch.stack([output.sentence if retrieval == "gil" else output.words for output in readings])
        k = self.config.settings.neighbours
        store, rows = self.store.distinctive(k) if retrieval == "distinctive" else self.store, []
        found = store.search(queries, k, excluded or [()] * len(readings), one_per_source=retrieval != "gil")
        for query, ids in zip(queries, found, strict=True):
            concepts = [store.concepts[index] for index in ids]
            cosines = cosine_similarity(query, store.vectors[ids]).tolist()
            rows.append(
                [
                    RetrievedConcept(c.text, n, c.label, c.source, c.start)
                    for c, n in zip(concepts, cosines, strict=True)
                ]
            )
        return rows

    def _read(self, batch: list[Prepared], ranking: Ranking) -> list[ClassifierOutput]:
        subwords = [text.subwords for text in batch]
        tokens = encode(self.backbone, subwords, self.layers.pooling, inner=ranking == "predicted_deletion")
        logits, weights = self.layers.label_logits(tokens.sentence), phrase_weights(batch, tokens.mask)
        if ranking == "predicted_deletion" and self.deletion_head is not None:
            scores = expand(self.deletion_head(head_inputs(tokens), tokens.mask, logits, weights))
        else:
            # Training pulls s_j towards the label, so the phrases that support it get the lowest r_j.
            scores = self.layers.relevance(pool(tokens, weights)) * (-1 if ranking == "lil" else 1)
        phrases = [
            [Phrase(p.text, p.start, p.end, score) for p, score in zip(text.phrases, padded, strict=False)]
            for text, padded in zip(batch, scores.tolist(), strict=True)
        ]
        embedded = self.store.config.settings.vectors == "input"
        words = word_means(subwords, input_embeddings(self.backbone, subwords) if embedded else tokens.last)
        return list(map(ClassifierOutput, logits.cpu(), tokens.sentence.cpu(), words.cpu(), phrases))

    def _check(self, ranking: str, verify: int, retrieval: str = "words") -> None:
        for name, value, choices in [("ranking", ranking, Ranking), ("retrieval", retrieval, Retrieval)]:
            require_choice(value, choices, name)
        if ranking == "predicted_deletion" and self.deletion_head is None:
            raise InputError("This classifier has no deletion head. Pass ranking='lil', or call teach_deletion first.")
        if ranking != "predicted_deletion" and self.config.frozen:
            raise InputError("A frozen classifier's LIL was never trained, so it ranks only by predicted_deletion.")
        if isinstance(verify, bool) or not isinstance(verify, int) or verify < 0:
            raise InputError(f"verify is {verify!r}, but it should be a number of phrases, such as 5.")


def _phrases(outputs: Sequence[ClassifierOutput]) -> list[list[Phrase]]:
    return [output.phrases for output in outputs]


def _with_phrases(outputs: Sequence[ClassifierOutput], phrases: Sequence[list[Phrase]]) -> list[ClassifierOutput]:
    return [replace(output, phrases=scored) for output, scored in zip(outputs, phrases, strict=True)]
