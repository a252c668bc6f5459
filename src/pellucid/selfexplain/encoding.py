"""Texts through the encoder, whichever end its sentence token is at."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from pellucid.models.backbones import Backbone
from pellucid.models.batching import pad, pooling_weights
from pellucid.models.devices import device_of
from pellucid.models.masking import masked_mean
from pellucid.parsing.parser import Parse
from pellucid.selfexplain.phrases import local_phrases
from pellucid.selfexplain.settings import Pooling, SelfExplainSettings
from pellucid.text.spans import Span
from pellucid.text.subwords import Subwords, split_subwords


@dataclass(frozen=True)
class Prepared:
    """A parse with its tokens, and the token positions of each phrase that the encoder can read."""

    parse: Parse
    subwords: Subwords
    phrases: dict[Span, list[int]]

    def __len__(self) -> int:
        return len(self.subwords.ids)


@dataclass(frozen=True)
class Tokens:
    """One pass of the encoder over a batch that is padded on the right."""

    last: Tensor
    """[batch, token, hidden]."""
    mask: Tensor
    """[batch, token]."""
    sentence_position: Tensor
    """[batch]. The first token for BERT and RoBERTa, and the last real one for XLNet."""
    states: Sequence[Tensor] = ()
    """The embeddings and each layer's output, like `last`. Only on request."""
    attentions: Sequence[Tensor] = ()
    """Each layer's [batch, head, from, to]. Only on request."""
    pooling: Pooling = "sentence_token"

    @property
    def sentence(self) -> Tensor:
        """u_S [batch, hidden]."""
        if self.pooling == "mean":
            return masked_mean(self.last, self.mask[..., None], dim=1)
        return self.last[torch.arange(len(self.last), device=self.last.device), self.sentence_position]


def prepare(parses: Sequence[Parse], backbone: Backbone, settings: SelfExplainSettings) -> list[Prepared]:
    tokenised = split_subwords(backbone.tokenizer, [parse.text for parse in parses], settings.max_tokens)
    return [
        Prepared(
            parse,
            subwords,
            {
                phrase: positions
                for phrase in local_phrases(parse, settings.max_phrase_words)
                if (positions := subwords.positions(phrase))
            },
        )
        for parse, subwords in zip(parses, tokenised, strict=True)
    ]


def encode(
    backbone: Backbone, texts: Sequence[Subwords], pooling: Pooling = "sentence_token", *, inner: bool = False
) -> Tokens:
    """`inner` also keeps every layer's states and attention."""
    ids, mask = pad([text.ids for text in texts], backbone.tokenizer.pad_token_id, device_of(backbone.model))
    output = backbone.model(
        input_ids=ids, attention_mask=mask.long(), output_hidden_states=inner, output_attentions=inner
    )
    positions = torch.tensor([sentence_position(backbone, text) for text in texts], device=ids.device)
    return Tokens(
        output.last_hidden_state, mask, positions, output.hidden_states or (), output.attentions or (), pooling
    )


def input_embeddings(backbone: Backbone, texts: Sequence[Subwords]) -> Tensor:
    """[batch, token, hidden], before any layer."""
    ids, _ = pad([text.ids for text in texts], backbone.tokenizer.pad_token_id, device_of(backbone.model))
    embeddings: Tensor = backbone.model.get_input_embeddings()(ids)
    return embeddings


def sentence_position(backbone: Backbone, text: Subwords) -> int:
    return len(text.ids) - 1 if text.ids[-1] == backbone.tokenizer.cls_token_id else 0


def word_means(texts: Sequence[Subwords], tokens: Tensor) -> Tensor:
    """The mean of each text's `tokens`, without the special ones [batch, hidden]."""
    groups = [[[n for n, (start, end) in enumerate(text.offsets) if start < end]] for text in texts]
    return (pooling_weights(groups, tokens.shape[1], tokens.device) @ tokens)[:, 0]


def phrase_weights(batch: Sequence[Prepared], mask: Tensor) -> Tensor:
    """Weights [batch, phrase, token] that average each phrase's tokens, for a batch with this token mask."""
    return pooling_weights([list(text.phrases.values()) for text in batch], mask.shape[1], mask.device)
