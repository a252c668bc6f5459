"""The Attention-over-Attention network (Cui et al. 2017, section 3)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pellucid.aoa.recurrent import BidirectionalGRU
from pellucid.aoa.settings import QueryWeights, ReaderSettings
from pellucid.models.batching import pad
from pellucid.models.devices import device_of
from pellucid.models.masking import masked_softmax

Ids = Sequence[int]


def attention_over_attention(match: Tensor, query_mask: Tensor, query_weights: QueryWeights = "attention") -> Tensor:
    """The terms of s = α β [query, query word, document word], from the matching scores Mᵀ of the same shape.

    Each query word has its own attention over the document (α). These are mixed by how much the document's
    words, on average, attend to each query word (β). The document has no padding, and a query's padding gets no
    weight. Each query's terms sum to one.
    """
    alpha = match.softmax(dim=2)
    if query_weights == "attention":
        beta = masked_softmax(match, query_mask[:, :, None], dim=1).mean(dim=2)
    else:
        beta = query_mask / query_mask.sum(dim=1, keepdim=True)
    return alpha * beta[:, :, None]


class AoAModel(nn.Module):
    def __init__(self, vocabulary_size: int, settings: ReaderSettings) -> None:
        super().__init__()
        self.query_weights = settings.query_weights
        self.embedding = nn.Embedding(vocabulary_size, settings.embedding_size)
        nn.init.uniform_(self.embedding.weight, -0.05, 0.05)
        self.dropout = nn.Dropout(settings.dropout)
        self.document_encoder = BidirectionalGRU(settings.embedding_size, settings.hidden_size)
        self.query_encoder = BidirectionalGRU(settings.embedding_size, settings.hidden_size)

    def forward(self, documents: Sequence[Ids], queries: Sequence[Sequence[Ids]]) -> list[Tensor]:
        """Compute `attention_over_attention` for each document and its queries. A document is encoded only once."""
        document_states, _ = self._encode(self.document_encoder, documents)
        query_states, masks = self._encode(
            self.query_encoder, [query for document_queries in queries for query in document_queries]
        )
        counts, votes = list(map(len, queries)), []
        for document, document_queries, states, asked, mask in zip(
            documents, queries, document_states.unbind(), query_states.split(counts), masks.split(counts), strict=True
        ):
            longest = max(map(len, document_queries))
            with torch.autocast(states.device.type, enabled=False):
                match = asked[:, :longest].float() @ states[: len(document)].float().T
            votes.append(attention_over_attention(match, mask[:, :longest], self.query_weights))
        return votes

    def _encode(self, encoder: BidirectionalGRU, texts: Sequence[Ids]) -> tuple[Tensor, Tensor]:
        ids, mask = pad([text or [0] for text in texts], 0, device_of(self))  # A GRU needs at least one step
        return encoder(self.dropout(self.embedding(ids)), mask), mask
