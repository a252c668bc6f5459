"""Focus vectors for a chat model, with settings that suit a user's own texts."""

import logging
from collections.abc import Sequence

from pellucid.corpora.examples import hold_out, seeded_subset
from pellucid.focus.api import FocusGenerator
from pellucid.focus.chat.model import ChatModel
from pellucid.focus.chat.train import perplexity, pieces, train_vectors, with_targets
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import SteeringMethod
from pellucid.training.trained import DEV_SHARE, DevScore, Trained, require_enough, schedule

logger = logging.getLogger(__name__)

MAX_SOURCES, MAX_DEV = 100, 8
"""These bound the time. The vectors are few, and more texts add little."""
LEARNING_RATE = 5e-3


def fit_chat_vectors(
    generator: FocusGenerator,
    rows: Sequence[FocusExample],
    *,
    epochs: int | None,
    batch_size: int | None,
    learning_rate: float | None,
    seed: int,
) -> Trained[FocusGenerator]:
    model, usable = ChatModel(generator), [row for row in rows if pieces(row)]
    require_enough(len({row.source for row in usable}), "texts with several sentences")
    texts = hold_out(usable, DEV_SHARE, seed, text=lambda row: row.source, at_most=MAX_DEV)
    sources, held_out = (
        seeded_subset([piece for row in part for piece in pieces(row)], most, seed)
        for part, most in zip(texts, (MAX_SOURCES, MAX_DEV), strict=True)
    )
    epochs = epochs or min(max(MAX_SOURCES // len(sources), 1), 4)
    training = schedule(
        len(sources), epochs, range(1, 2), batch_size or 1, learning_rate or LEARNING_RATE, evaluations=2
    )
    logger.info("Writing targets for %d sources, and %d held out.", len(sources), len(held_out))
    train, dev = with_targets(model, sources, seed), with_targets(model, held_out, seed)
    require_enough(len(train) * bool(dev), "targets")
    logger.info("Training the vectors for %d epochs.", training.epochs)
    history = train_vectors(model, train, dev, training, seed)
    methods: list[SteeringMethod | None] = [None, "adaptive_offset", "focus_vectors"]
    scores = [
        DevScore(method or "unsteered", "perplexity", perplexity(model, dev, method), len(dev)) for method in methods
    ]
    settings = {"backbone": generator.backbone.origin, "seed": seed, "train_size": len(train), "fine_tune": False}
    return Trained(
        generator, scores, {"vectors": history}, settings | {"model": generator.settings, "training": training}
    )
