"""The Attention-over-Attention network (Cui et al. 2017, section 3)."""

import torch
from torch import Tensor, nn

from pellucid.aoa.settings import ReaderSettings
from pellucid.training.masking import masked_mean, masked_softmax


def attention_over_attention(match: Tensor, document_mask: Tensor, query_mask: Tensor) -> Tensor:
    """s = α β [batch, document], from the matching scores M [batch, document, query].

    Each query word has its own attention over the document (α). These are mixed by how much the document's
    words, on average, attend to each query word (β). Padding gets none, and each row sums to one.
    """
    alpha = masked_softmax(match, document_mask[:, :, None], dim=1)
    beta = masked_mean(masked_softmax(match, query_mask[:, None, :], dim=2), document_mask[:, :, None], dim=1)
    return (alpha @ beta[:, :, None])[..., 0]


def sum_attention(attention: Tensor, word_types: Tensor) -> Tensor:
    """P(w) [batch, type]: the attention summed over each word's positions. Types are numbered per document."""
    return torch.zeros_like(attention).scatter_add(1, word_types, attention)


class BidirectionalGRU(nn.Module):
    """A bi-GRU whose backward pass starts at each row's true end.

    Packed sequences do the same, but their gradient is dozens of times slower on a CPU. Here each row is
    reversed within its own length, so that padding comes last in both directions.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.left_to_right = nn.GRU(input_size, hidden_size, batch_first=True)
        self.right_to_left = nn.GRU(input_size, hidden_size, batch_first=True)
        for name, parameter in self.named_parameters():
            if "weight" in name:
                for gate in parameter.data.chunk(3):
                    nn.init.orthogonal_(gate)
            else:
                nn.init.zeros_(parameter)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """From [batch, word, input] to [batch, word, 2 * hidden]."""
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)[..., None]

        def reverse(values: Tensor) -> Tensor:
            return values.gather(1, mirrored.expand_as(values))

        return torch.cat([self.left_to_right(inputs)[0], reverse(self.right_to_left(reverse(inputs))[0])], dim=2)


class AoAModel(nn.Module):
    def __init__(self, vocabulary_size: int, settings: ReaderSettings) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, settings.embedding_size)
        nn.init.uniform_(self.embedding.weight, -0.05, 0.05)
        self.dropout = nn.Dropout(settings.dropout)
        self.document_encoder = BidirectionalGRU(settings.embedding_size, settings.hidden_size)
        self.query_encoder = BidirectionalGRU(settings.embedding_size, settings.hidden_size)

    def forward(self, document: Tensor, document_mask: Tensor, query: Tensor, query_mask: Tensor) -> Tensor:
        """The attention on each position of the document [batch, document]."""
        document_states = self.document_encoder(self.dropout(self.embedding(document)), document_mask)
        query_states = self.query_encoder(self.dropout(self.embedding(query)), query_mask)
        return attention_over_attention(document_states @ query_states.mT, document_mask, query_mask)
