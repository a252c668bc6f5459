"""The stages of training: the whole model on its task, then only the focus vectors, and the attention offset."""

from collections.abc import Sequence

from torch import Tensor, nn

from pellucid.corpora.examples import seeded_subset
from pellucid.focus.bias_units import biases_in_units, state_sizes
from pellucid.focus.evaluate import surprisals
from pellucid.focus.examples import FocusExample
from pellucid.focus.generator import Generator
from pellucid.focus.likelihood import target_log_probabilities
from pellucid.focus.measures import perplexity
from pellucid.focus.model import FocusVectors
from pellucid.focus.steering import UNSTEERED, AttentionOffset, Steerer, Vectors
from pellucid.focus.tokens import Tokenised, tokenise
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

SIZING_EXAMPLES = 16


def fine_tune(
    generator: Generator,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    *,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Train the model in place, ignoring highlights. Vectors made for its old weights are dropped."""
    generator.vectors = None
    return _fit(generator, generator.backbone.model.requires_grad_(True), UNSTEERED, train, dev, training, seed)


def train_vectors(
    generator: Generator,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    *,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Freeze the model, and give the generator vectors trained on the examples' highlights.

    If no example has any, the vectors learn to act on every source alike, which is a control.
    """
    vectors = generator.vectors = FocusVectors.for_model(generator.backbone.model.requires_grad_(False).eval())
    steerer = Vectors(vectors, always=not any(example.highlights for example in train))
    sources = tokenise(generator.backbone, seeded_subset(train, SIZING_EXAMPLES, seed), generator.settings)
    with biases_in_units(vectors, state_sizes(generator.backbone, sources)):
        return _fit(generator, vectors, steerer, train, dev, training, seed)


def tune_offset(generator: Generator, dev: Sequence[FocusExample], offsets: Sequence[float]) -> dict[float, float]:
    """Give the generator the attention offset with the lowest dev perplexity. Returns each offset's perplexity."""
    perplexities = {offset: perplexity(surprisals(generator, dev, AttentionOffset(offset))) for offset in offsets}
    generator.attention_offset = min(perplexities, key=perplexities.__getitem__)
    return perplexities


def _fit(
    generator: Generator,
    learner: nn.Module,
    steerer: Steerer,
    train: Sequence[FocusExample],
    dev: Sequence[FocusExample],
    training: TrainingSettings,
    seed: int,
) -> History:
    def loss(batch: list[Tokenised]) -> Tensor:
        tokens = sum(len(item.target) for item in batch)
        return -target_log_probabilities(generator.backbone, batch, steerer).sum() / tokens

    return fit(
        learner,
        tokenise(generator.backbone, train, generator.settings),
        length=len,
        loss=loss,
        dev=DevMetric("perplexity", lambda: perplexity(surprisals(generator, dev, steerer)), higher_is_better=False),
        settings=training,
        seed=seed,
    )
