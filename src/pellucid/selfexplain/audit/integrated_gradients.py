"""Captum's integrated gradients (Sundararajan et al. 2017), as a ranking of phrases."""

import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from pellucid.errors import InputError
from pellucid.models.devices import device_of
from pellucid.selfexplain.deletion.explained import log_odds
from pellucid.selfexplain.encoding import Prepared, sentence_position
from pellucid.selfexplain.plain import PlainClassifier
from pellucid.text.spans import ScoredSpan


def integrated_gradients(classifier: PlainClassifier, text: Prepared, steps: int, blank: str) -> list[ScoredSpan]:
    """A phrase scores the sum of its tokens' parts in the label's log odds.

    The path runs between word embeddings, from a text whose words are all blanked. Special tokens stay.
    """
    encoder, tokenizer = classifier.backbone.model, classifier.backbone.tokenizer
    position = sentence_position(classifier.backbone, text.subwords)

    def logits(embeddings: Tensor) -> Tensor:
        last = encoder(inputs_embeds=embeddings).last_hidden_state
        return classifier.layer.label_logits(last.mean(1) if classifier.layer.pooling == "mean" else last[:, position])

    ids, blank_id = text.subwords.ids, getattr(tokenizer, f"{blank}_token_id")
    if blank_id is None:
        raise InputError(f"The tokenizer of {classifier.backbone.origin} has no {blank} token. Change gradient_blank.")
    blanked = [blank_id if start < end else id_ for id_, (start, end) in zip(ids, text.subwords.offsets, strict=True)]
    with torch.no_grad():
        whole, empty = encoder.get_input_embeddings()(torch.tensor([[ids], [blanked]], device=device_of(encoder)))
        label = logits(whole).argmax(1)
    method = IntegratedGradients(lambda path: log_odds(logits(path), label.expand(len(path))))
    parts = method.attribute(whole.requires_grad_(), empty, n_steps=steps)[0].sum(1).tolist()  # [token]
    return [phrase.scored(sum(parts[n] for n in positions)) for phrase, positions in text.phrases.items()]
