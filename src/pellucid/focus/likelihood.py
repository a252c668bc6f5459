"""log P(target | source), on which training, attribution and evaluation all rest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers.modeling_outputs import BaseModelOutput

from pellucid.focus.steering import UNSTEERED, Steerer
from pellucid.focus.tokens import Tokenised
from pellucid.models.backbones import Backbone
from pellucid.models.batching import pad
from pellucid.models.devices import device_of

IGNORED = -100


@contextmanager
def encoded(backbone: Backbone, batch: Sequence[Tokenised], steerer: Steerer) -> Iterator[dict[str, Any]]:
    """The model's arguments for these sources, with the decoder steered until the block ends.

    Rows that share a source and its highlights share a pass of the encoder.
    """
    model, device, padding = backbone.model, device_of(backbone.model), backbone.tokenizer.pad_token_id
    places: dict[tuple[tuple[int, ...], ...], int] = {}
    rows = [places.setdefault((item.source, item.highlighted, item.content), len(places)) for item in batch]
    sources, *flags = zip(*places, strict=True)
    ids, mask = pad(sources, padding, device)
    highlighted, content = (pad(flag_rows, False, device)[0].bool() for flag_rows in flags)
    with steerer.encoding(model, highlighted):
        ids = steerer.input_ids(ids, highlighted, content, padding)
        # No model was trained to attend to padding. BART's output falls apart if it does, whatever was replaced.
        mask = mask & ~(content & (ids == padding))
        hidden = model.get_encoder()(input_ids=ids, attention_mask=mask.long()).last_hidden_state
    with steerer.decoding(model, highlighted[rows], content[rows], mask[rows]):
        yield {
            "input_ids": ids[rows],  # Blenderbot's search reads them, so as not to copy the source
            "attention_mask": mask[rows].long(),
            "encoder_outputs": BaseModelOutput(last_hidden_state=hidden[rows]),
        }


def teacher_force(backbone: Backbone, batch: Sequence[Tokenised], **source: Any) -> tuple[Tensor, Any]:
    """Each target token's natural log probability [batch, target], zero at padding; and the model's whole output."""
    labels, _ = pad([item.target for item in batch], IGNORED, device_of(backbone.model))
    output = backbone.model(**source, decoder_input_ids=_shifted(backbone, labels), use_cache=False)
    return -cross_entropy(output.logits.flatten(0, 1).float(), labels.flatten(), reduction="none").view_as(
        labels
    ), output


def target_log_probabilities(backbone: Backbone, batch: Sequence[Tokenised], steerer: Steerer = UNSTEERED) -> Tensor:
    """Return each target token's log probability [batch, target], which is zero at padding."""
    with encoded(backbone, batch, steerer) as source:
        return teacher_force(backbone, batch, **source)[0]


def _shifted(backbone: Backbone, labels: Tensor) -> Tensor:
    """The decoder's input. A model's own rule comes first, since mBART begins with the target's last token."""
    if shift_right := getattr(backbone.model, "prepare_decoder_input_ids_from_labels", None):
        shifted: Tensor = shift_right(labels=labels)
        return shifted
    shifted = labels.roll(1, dims=1)
    shifted[:, 0] = backbone.model.config.decoder_start_token_id
    return shifted.masked_fill(shifted == IGNORED, backbone.tokenizer.pad_token_id)
