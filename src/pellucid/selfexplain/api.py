"""The SelfExplain classifier: text in, label and evidence out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, get_args

from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity

from pellucid.errors import InputError
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import Parse, Parser
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.model import Encoded, SelfExplainLayers, pool
from pellucid.selfexplain.phrases import local_phrases, without_overlaps
from pellucid.selfexplain.results import Classification, RetrievedConcept
from pellucid.selfexplain.settings import Ranking, SelfExplainSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, require_text, split_subwords
from pellucid.training.backbones import Backbone, load_encoder
from pellucid.training.batching import map_by_length, pad, pooling_weights
from pellucid.training.devices import device_of
from pellucid.training.saving import open_saved, saving
from pellucid.training.settings import Settings

KIND = "selfexplain"


class SelfExplainConfig(Settings):
    backbone: str
    labels: list[str]
    parser: ParserSettings
    settings: SelfExplainSettings


@dataclass(frozen=True)
class Prepared:
    """A text with its tokens, and the token positions of each phrase that the encoder can read."""

    text: str
    subwords: Subwords
    phrases: dict[Span, list[int]]

    def __len__(self) -> int:
        return len(self.subwords.ids)


class SelfExplainClassifier:
    """Labels a text, and shows the phrases behind the label and the nearest training phrases.

    Example:
        classifier = SelfExplainClassifier.load("results/cpu/selfexplain/sst2/model")
        classifier.classify("A slow start, but a wonderful ending.").phrases[0]
    """

    def __init__(self, backbone: Backbone, store: ConceptStore, config: SelfExplainConfig) -> None:
        """An untrained classifier. Use `load`, or `train_classifier`, for a trained one."""
        backbone.check_window(config.settings.max_tokens)
        self.backbone, self.store, self.config = backbone, store, config
        self.layers = SelfExplainLayers(backbone.model.config.hidden_size, len(config.labels), config.settings)
        self.network = nn.ModuleList([backbone.model, self.layers]).to(device_of(backbone.model)).eval()

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        config = open_saved(folder, KIND, SelfExplainConfig)
        backbone = load_encoder(folder / "encoder", config.backbone)
        classifier = cls(backbone, ConceptStore.load(folder / "concepts"), config)
        classifier.layers.load_state_dict(load_file(folder / "layers.safetensors"))
        return classifier

    def save(self, folder: str | Path) -> None:
        with saving(Path(folder), KIND, self.config) as staged:
            self.backbone.save(staged / "encoder")
            self.store.save(staged / "concepts")
            save_file(self.layers.state_dict(), staged / "layers.safetensors")

    @cached_property
    def parser(self) -> Parser:
        """The parser that the training texts went through."""
        return load_parser(self.config.parser)

    def classify(self, text: str, ranking: Ranking = "lil") -> Classification:
        return self.classify_many([text], ranking)[0]

    def classify_many(self, texts: Sequence[str], ranking: Ranking = "lil") -> list[Classification]:
        if isinstance(texts, str):
            raise InputError("classify_many takes a list of texts. Use classify for one.")
        for number, text in enumerate(texts, start=1):
            require_text(text, f"text at position {number}" if len(texts) > 1 else "text")
        return self.classify_parsed(self.parser.parse(texts), ranking)

    def classify_parsed(self, parses: Sequence[Parse], ranking: Ranking = "lil") -> list[Classification]:
        if ranking not in get_args(Ranking):
            raise InputError(f"Unknown ranking {ranking!r}. Choose from: {', '.join(get_args(Ranking))}.")
        return map_by_length(lambda batch: self._explain(batch, ranking), self.prepare(parses), len, "classifying")

    def prepare(self, parses: Sequence[Parse]) -> list[Prepared]:
        settings = self.config.settings
        tokenised = split_subwords(self.backbone.tokenizer, [parse.text for parse in parses], settings.max_tokens)
        return [
            Prepared(
                parse.text,
                subwords,
                {
                    phrase: positions
                    for phrase in local_phrases(parse, settings.max_phrase_words)
                    if (positions := subwords.positions(phrase))
                },
            )
            for parse, subwords in zip(parses, tokenised, strict=True)
        ]

    def encode(self, batch: Sequence[Prepared]) -> Encoded:
        tokenizer, device = self.backbone.tokenizer, device_of(self.network)
        ids, mask = pad([item.subwords.ids for item in batch], tokenizer.pad_token_id, device)
        tokens = self.backbone.model(input_ids=ids, attention_mask=mask.long()).last_hidden_state
        weights = pooling_weights([list(item.phrases.values()) for item in batch], ids.shape[1], device)
        return pool(tokens, mask, weights, batch[0].subwords.ids[-1] == tokenizer.cls_token_id)

    def retrieve(self, sentences: Tensor, excluded: Sequence[frozenset[int]]) -> tuple[Tensor, Tensor]:
        """The nearest concepts' ids [batch, K] and vectors [batch, K, hidden]."""
        ids = self.store.search(sentences, self.config.settings.neighbours, excluded)
        return ids, self.store.vectors[ids].to(sentences.device)

    def _explain(self, batch: list[Prepared], ranking: Ranking) -> list[Classification]:
        encoded = self.encode(batch)
        distributions = self.layers.label_logits(encoded.sentence).softmax(1).tolist()
        # Training pulls s_j towards the label, so the phrases that support it get the lowest r_j.
        scores = (self.layers.relevance(encoded) * (-1 if ranking == "lil" else 1)).tolist()
        ids, vectors = self.retrieve(encoded.sentence, [frozenset()] * len(batch))
        cosines = cosine_similarity(encoded.sentence[:, None], vectors, dim=2).tolist()
        results = []
        for row, item in enumerate(batch):
            labelled = zip(self.config.labels, distributions[row], strict=True)
            probabilities = dict(sorted(labelled, key=lambda pair: -pair[1]))
            label = next(iter(probabilities))
            phrases = [phrase.scored(scores[row][column]) for column, phrase in enumerate(item.phrases)]
            concepts = zip((self.store.concepts[index] for index in ids[row].tolist()), cosines[row], strict=True)
            results.append(
                Classification(
                    text=item.text,
                    label=label,
                    probability=probabilities[label],
                    probabilities=probabilities,
                    phrases=without_overlaps(sorted(phrases, key=lambda phrase: -phrase.score)),
                    concepts=[RetrievedConcept(c.text, cosine, c.label, c.source) for c, cosine in concepts],
                    method=f"selfexplain-{ranking}",
                    model=self.config.backbone,
                    unknown=item.subwords.unknown,
                    unread=item.subwords.unread,
                )
            )
        return results
