"""log P(target | source), on which training, attribution and evaluation all rest."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from torch import Tensor
from torch.nn.functional import cross_entropy

from pellucid.focus.examples import FocusExample
from pellucid.focus.model import FocusVectors
from pellucid.focus.settings import FocusSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, split_subwords
from pellucid.training.backbones import Backbone
from pellucid.training.batching import pad
from pellucid.training.devices import device_of

IGNORED = -100


@dataclass(frozen=True)
class Tokenised:
    source: list[int]
    target: list[int]
    highlighted: list[bool]
    """One flag for each source token."""

    def __len__(self) -> int:
        return len(self.source) + len(self.target)


def token_flags(subwords: Subwords, spans: Sequence[Span]) -> list[bool]:
    """Whether each token lies in any of the spans."""
    inside = {position for span in spans for position in subwords.positions(span)}
    return [position in inside for position in range(len(subwords.ids))]


def tokenise(backbone: Backbone, examples: Sequence[FocusExample], settings: FocusSettings) -> list[Tokenised]:
    tokenizer = backbone.tokenizer
    sources = split_subwords(tokenizer, [example.source for example in examples], settings.max_source_tokens)
    targets = split_subwords(tokenizer, [example.target for example in examples], settings.max_target_tokens)
    return [
        Tokenised(source.ids, target.ids, token_flags(source, example.highlights))
        for example, source, target in zip(examples, sources, targets, strict=True)
    ]


def target_log_probabilities(
    backbone: Backbone, batch: Sequence[Tokenised], vectors: FocusVectors | None = None
) -> Tensor:
    """Each target token's natural log probability [batch, target], and zero at padding."""
    model, device = backbone.model, device_of(backbone.model)
    ids, mask = pad([item.source for item in batch], backbone.tokenizer.pad_token_id, device)
    labels, _ = pad([item.target for item in batch], IGNORED, device)
    highlighted = pad([item.highlighted for item in batch], False, device)[0].bool()
    decoder_ids = labels.roll(1, dims=1)
    decoder_ids[:, 0] = model.config.decoder_start_token_id
    decoder_ids[decoder_ids == IGNORED] = backbone.tokenizer.pad_token_id
    with nullcontext() if vectors is None else vectors.attached(model, highlighted):
        logits = model(input_ids=ids, attention_mask=mask, decoder_input_ids=decoder_ids, use_cache=False).logits
    return -cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="none").view_as(labels)
