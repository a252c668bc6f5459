"""A head that predicts, from the encoder's one pass, how far deleting each phrase would lower the label's log odds."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, one_hot

from pellucid.models.masking import masked_mean
from pellucid.selfexplain.deletion.explained import log_odds
from pellucid.selfexplain.encoding import Tokens
from pellucid.selfexplain.settings import DeletionHeadSettings

DEPTHS = (1 / 3, 2 / 3, 1)
"""The layers whose states the head reads, as shares of the encoder's depth."""

# A sure classifier hardly moves for any one phrase, yet the order of those small effects matters as much as that
# of large ones. So effects are learned on a scale that is logarithmic above this many nats.
EFFECT_UNIT = 0.2


def compress(effects: Tensor) -> Tensor:
    return torch.asinh(effects / EFFECT_UNIT)


def expand(compressed: Tensor) -> Tensor:
    return EFFECT_UNIT * torch.sinh(compressed)


def head_inputs(tokens: Tokens) -> Tensor:
    """Each token's states at three depths, and the attention that the sentence token pays it [batch, token, input]."""
    layers = len(tokens.states) - 1
    states = [tokens.states[round(depth * layers)] for depth in DEPTHS]
    rows = torch.arange(len(tokens.mask), device=tokens.mask.device)
    paid = torch.cat([layer[rows, :, tokens.sentence_position] for layer in tokens.attentions], dim=1)
    # As a multiple of even attention, so that it means the same at any length.
    paid = torch.log1p(paid.transpose(1, 2) * tokens.mask.sum(1)[:, None, None])
    return torch.cat([*(layer_norm(state, state.shape[2:]) for state in states), paid], dim=2)


class DeletionHead(nn.Module):
    def __init__(self, encoder: Any, labels: int, settings: DeletionHeadSettings) -> None:
        """`encoder` is the Hugging Face configuration."""
        super().__init__()
        self.settings, size = settings, settings.hidden_size
        self.widths = [len(DEPTHS) * encoder.hidden_size, encoder.num_hidden_layers * encoder.num_attention_heads]
        self.dropout = nn.Dropout(settings.dropout)
        self.state_input = nn.Linear(self.widths[0], size)
        self.attention_input = nn.Linear(self.widths[1], size)
        self.verdict_input = nn.Linear(2 * labels + 1, 2 * size)
        self.context = nn.Linear(2 * size, size)
        self.output = nn.Sequential(nn.Linear(3 * size + 1, size), nn.GELU(), nn.Linear(size, 1))

    def forward(self, inputs: Tensor, mask: Tensor, logits: Tensor, phrase_weights: Tensor) -> Tensor:
        """Each phrase's compressed effect [batch, phrase], from `head_inputs` and the label's logits."""
        states, attention = inputs.split(self.widths, dim=2)
        # The same word supports one label and opposes another, so the verdict scales what the states say.
        scale, shift = self.verdict_input(_verdict(logits))[:, None].chunk(2, dim=2)
        tokens = gelu(self.dropout(self.state_input(states)) * (1 + scale) + shift + self.attention_input(attention))
        text = masked_mean(tokens, mask[..., None], dim=1)[:, None].expand_as(tokens)
        tokens = self.dropout(tokens + gelu(self.context(torch.cat([tokens, text], dim=2))))  # [batch, token, size]

        inside = (phrase_weights > 0).float()  # [batch, phrase, token]
        outside = mask[:, None].float() - inside
        phrases = [
            inside @ tokens / 4,  # The sum, at about the size of the means
            phrase_weights @ tokens,
            outside @ tokens / outside.sum(2, keepdim=True).clamp(min=1),
            inside.sum(2, keepdim=True).clamp(min=1).log(),
        ]
        effects: Tensor = self.output(torch.cat(phrases, dim=2))[..., 0]
        return effects


def _verdict(logits: Tensor) -> Tensor:
    """The predicted label, the shares of its rivals, and its log odds [batch, 2 × label + 1]."""
    label = logits.argmax(1)
    rivals = logits.scatter(1, label[:, None], -torch.inf).softmax(1)
    return torch.cat([one_hot(label, logits.shape[1]), rivals, log_odds(logits, label)[:, None] / 2], dim=1)
