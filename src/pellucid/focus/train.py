"""The two stages of training: the whole model on its task, then only the focus vectors."""

from collections.abc import Sequence

from torch import Tensor

from pellucid.focus.api import FocusGenerator
from pellucid.focus.evaluate import perplexity, surprisals
from pellucid.focus.examples import FocusExample
from pellucid.focus.likelihood import Tokenised, target_log_probabilities, tokenise
from pellucid.focus.model import FocusVectors
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings


def fine_tune(
    generator: FocusGenerator,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    *,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Train the model in place, ignoring highlights. Vectors made for its old weights are dropped."""
    generator.vectors = None
    generator.backbone.model.requires_grad_(True)
    return _fit(generator, None, train, dev, training, seed)


def train_vectors(
    generator: FocusGenerator,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    *,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Freeze the model, and give the generator vectors trained on the examples' highlights."""
    generator.backbone.model.requires_grad_(False).eval()
    return _fit(generator, generator.reset_vectors(), train, dev, training, seed)


def _fit(
    generator: FocusGenerator,
    vectors: FocusVectors | None,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    training: TrainingSettings,
    seed: int,
) -> History:
    def loss(batch: list[Tokenised]) -> Tensor:
        tokens = sum(len(item.target) for item in batch)
        return -target_log_probabilities(generator.backbone, batch, vectors).sum() / tokens

    def dev_perplexity() -> float:
        return perplexity(surprisals(generator, dev, steered=vectors is not None))

    return fit(
        generator.backbone.model if vectors is None else vectors,
        tokenise(generator.backbone, train, generator.settings),
        length=len,
        loss=loss,
        dev=DevMetric("perplexity", dev_perplexity, higher_is_better=False),
        settings=training,
        seed=seed,
    )
