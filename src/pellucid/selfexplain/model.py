"""The layers that SelfExplain puts on an encoder (Rajagopal et al. 2021, section 2). g is ReLU."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, cross_entropy, nll_loss, normalize, relu

from pellucid.models.masking import masked_softmax
from pellucid.selfexplain.encoding import Tokens
from pellucid.selfexplain.settings import Pooling, SelfExplainSettings

LENGTH = 20.0
"""A mean of tokens is scaled to this length, so that the label layer's weights are of the usual size."""


@dataclass(frozen=True)
class Encoded:
    sentence: Tensor
    """u_S [batch, hidden]."""
    phrases: Tensor
    """u_j [batch, phrase, hidden]."""
    phrase_mask: Tensor
    """[batch, phrase]."""


def pool(tokens: Tokens, phrase_weights: Tensor) -> Encoded:
    """The sentence token's vector, and each phrase's mean by weights [batch, phrase, token]."""
    return Encoded(tokens.sentence, phrase_weights @ tokens.last, phrase_weights.sum(2) > 0)


class LabelLayer(nn.Module):
    def __init__(self, hidden_size: int, labels: int, dropout: float, pooling: Pooling = "sentence_token") -> None:
        super().__init__()
        self.pooling = pooling
        self.dropout = nn.Dropout(dropout)
        self.label_output = nn.Linear(hidden_size, labels)  # W_y

    def label_logits(self, sentence: Tensor) -> Tensor:
        """l_Y before the softmax [batch, label]. The prediction depends on nothing else."""
        features = LENGTH * normalize(sentence, dim=-1) if self.pooling == "mean" else relu(sentence)
        logits: Tensor = self.label_output(self.dropout(features))
        return logits


class SelfExplainLayers(LabelLayer):
    def __init__(self, hidden_size: int, labels: int, settings: SelfExplainSettings) -> None:
        super().__init__(hidden_size, labels, settings.dropout, settings.pooling)
        self.settings = settings
        self.local_output = nn.Linear(hidden_size, labels)  # W_v
        self.phrase_score = nn.Linear(hidden_size, 1, bias=False)
        self.global_output = nn.Linear(hidden_size, labels)  # W_u
        self.rank_weights = nn.Parameter(torch.ones(settings.neighbours))

    def phrase_distributions(self, encoded: Encoded) -> Tensor:
        """s_j = softmax(W_v t_j + b_v), where t_j = g(u_j) - g(u_S) [batch, phrase, label]."""
        differences = relu(encoded.phrases) - relu(encoded.sentence)[:, None]
        return torch.softmax(self.local_output(differences), dim=2)

    def local_distribution(self, encoded: Encoded) -> Tensor:
        """LIL: l_L = Σ w_j s_j [batch, label], where w is a softmax over a learned phrase score."""
        weights = masked_softmax(self.phrase_score(encoded.phrases)[..., 0], encoded.phrase_mask, dim=1)
        return torch.einsum("bp,bpl->bl", weights, self.phrase_distributions(encoded))

    def relevance(self, encoded: Encoded) -> Tensor:
        """r_j = l_Y[c] - s_j[c] for the predicted label c [batch, phrase]."""
        probability, label = self.label_logits(encoded.sentence).softmax(1).max(1)
        rows = torch.arange(len(label), device=label.device)
        return probability[:, None] - self.phrase_distributions(encoded)[rows, :, label]

    def global_logits(self, sentence: Tensor, concepts: Tensor) -> Tensor:
        """GIL: l_G before the softmax [batch, label], from the retrieved concepts [batch, K, hidden].

        The cosines are recomputed here, outside FAISS: they are the only path from this loss to the encoder.
        """
        retrieval = cosine_similarity(sentence[:, None], concepts, dim=2).softmax(1)  # p(q|x) [batch, K]
        mixture = torch.einsum("bk,bkh->bh", retrieval * self.rank_weights, concepts)
        logits: Tensor = self.global_output(relu(mixture))
        return logits

    def loss(self, encoded: Encoded, concepts: Tensor | None, labels: Tensor, log_prior: Tensor | float = 0) -> Tensor:
        """L_Y + α L_G + β L_L. A text with no phrase adds nothing to L_L, and where α is 0 `concepts` can be None.

        Given how common each label is, as `log_prior`, the logits need not learn it, and so do not hold it against the
        rare ones. This is logit adjustment.
        """
        label_loss = cross_entropy(self.label_logits(encoded.sentence) + log_prior, labels)
        global_loss = 0 if concepts is None else cross_entropy(self.global_logits(encoded.sentence, concepts), labels)
        local_losses = nll_loss(self.local_distribution(encoded).clamp(min=1e-12).log(), labels, reduction="none")
        local_loss = (local_losses * encoded.phrase_mask.any(1)).mean()
        return label_loss + self.settings.alpha * global_loss + self.settings.beta * local_loss
