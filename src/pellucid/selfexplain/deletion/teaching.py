"""Teaching the deletion head on real deletions. The classifier stays as it is, and no label is read."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import mse_loss
from torch.nn.utils.rnn import pad_sequence

from pellucid.errors import InputError
from pellucid.models.batching import map_by_length, pooling_weights
from pellucid.models.devices import device_of, set_seed
from pellucid.parsing.parser import Parse
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.audit.faithfulness import correlations
from pellucid.selfexplain.deletion.head import DeletionHead, compress, head_inputs
from pellucid.selfexplain.deletion.measuring import measure_deletions
from pellucid.selfexplain.encoding import Prepared, encode
from pellucid.selfexplain.results import Phrase
from pellucid.selfexplain.settings import DeletionHeadSettings
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


@dataclass(frozen=True)
class _Example:
    inputs: Tensor
    """The head's inputs [token, input]. They are kept for every epoch, so they are stored in half precision."""
    logits: Tensor
    deleted: list[Phrase]
    positions: list[list[int]]

    def __len__(self) -> int:
        return len(self.inputs)


def teach_deletion(
    classifier: SelfExplainClassifier,
    train: Sequence[Parse],
    dev: Sequence[Parse],
    *,
    deletions: int,
    settings: DeletionHeadSettings,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Give `classifier` a head that is fitted to `deletions` random phrases of each training text.

    The checkpoint is the one whose order agrees best with deleting every phrase of the dev texts.
    """
    set_seed(seed)
    head = classifier.new_deletion_head(settings)
    generator = random.Random(seed)
    dev_examples = _make_examples(classifier, dev, None, generator)
    truth = [example.deleted for example in dev_examples]
    if not correlations(truth, truth):
        raise InputError("The deletion head needs dev texts of two words or more, to choose a checkpoint with.")

    def loss(batch: list[_Example]) -> Tensor:
        predicted = torch.cat(_predict(head, batch))
        measured = predicted.new_tensor([phrase.score for example in batch for phrase in example.deleted])
        return mse_loss(predicted, compress(measured))

    def spearman() -> float:
        predicted = map_by_length(lambda batch: _predict(head, batch), dev_examples, len, "dev")
        rankings = [
            [phrase.scored(score) for phrase, score in zip(phrases, scores.tolist(), strict=True)]
            for phrases, scores in zip(truth, predicted, strict=True)
        ]
        return 100 * fmean(correlations(rankings, truth))

    train_examples = _make_examples(classifier, train, deletions, generator)
    metric = DevMetric("spearman", spearman)
    history = fit(head, train_examples, length=len, loss=loss, dev=metric, settings=training, seed=seed)
    classifier.deletion_head = head
    return history


def _make_examples(
    classifier: SelfExplainClassifier, parses: Sequence[Parse], deletions: int | None, generator: random.Random
) -> list[_Example]:
    def read(batch: list[Prepared]) -> list[tuple[Tensor, Tensor]]:
        tokens = encode(classifier.backbone, [text.subwords for text in batch], classifier.layers.pooling, inner=True)
        rows = zip(batch, head_inputs(tokens), classifier.layers.label_logits(tokens.sentence).cpu(), strict=True)
        return [(inputs[: len(text)].half().cpu(), logits) for text, inputs, logits in rows]

    parts = [part for windows in classifier.in_windows(parses) for part in windows]
    texts = [text for text in classifier.prepare(parts) if text.phrases]
    encoded = map_by_length(read, texts, len, "reading")
    chosen = [generator.sample(list(text.phrases), len(text.phrases))[:deletions] for text in texts]
    measured = measure_deletions(
        classifier.plain.logits, [text.parse.text for text in texts], [logits for _, logits in encoded], chosen
    )
    return [
        _Example(inputs, logits, deleted, [text.phrases[phrase] for phrase in phrases])
        for text, (inputs, logits), phrases, deleted in zip(texts, encoded, chosen, measured, strict=True)
    ]


def _predict(head: DeletionHead, batch: list[_Example]) -> list[Tensor]:
    device = device_of(head)
    inputs = pad_sequence([example.inputs for example in batch], batch_first=True).to(device).float()
    mask = (torch.arange(inputs.shape[1]) < torch.tensor([[len(example)] for example in batch])).to(device)
    weights = pooling_weights([example.positions for example in batch], inputs.shape[1], device)
    effects = head(inputs, mask, torch.stack([example.logits for example in batch]).to(device), weights)
    return [row[: len(example.deleted)] for row, example in zip(effects, batch, strict=True)]
