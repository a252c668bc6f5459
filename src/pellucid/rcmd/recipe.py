"""A scorer that is trained on pairs of texts that mean the same."""

import logging
from collections.abc import Callable, Sequence
from statistics import fmean

from pellucid.corpora.examples import hold_out, same_text
from pellucid.models.backbones import SMALL_ENCODER
from pellucid.models.many import one_each
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.baselines import word_overlap
from pellucid.rcmd.model import contributions
from pellucid.rcmd.train import contrast
from pellucid.text.subwords import require_texts, split_subwords
from pellucid.training.loop import DevMetric
from pellucid.training.trained import DEV_SHARE, SEED, DevScore, Trained, require_enough, require_parallel, schedule

logger = logging.getLogger(__name__)

MAX_TOKENS = 64
"""The most tokens of a text that training reads. Memory grows with the square of this number."""
MAX_DEV = 200
RIVALS = 20
"""How many other rows' matches a held-out text must rank below its own."""
TEMPERATURE = 0.05
METRIC = "mean_reciprocal_rank"


def fit_scorer(
    a: Sequence[str],
    b: Sequence[str],
    negatives: Sequence[str | None] | None = None,
    *,
    backbone: str = SMALL_ENCODER,
    epochs: int | None = None,
    batch_size: int = 32,
    learning_rate: float = 5e-5,
    seed: int = SEED,
) -> Trained[RCMDScorer]:
    """Train CLRCMD so that each `a` is nearer to its `b` than to its negative, if it has one, and to other rows'.

    Example:
        fit_scorer(questions, paraphrases).model.save("model")
    """
    require_parallel(a=a, b=b, negatives=negatives)
    given = zip(require_texts(a), require_texts(b), one_each(negatives, len(a), "negatives"), strict=True)
    rows = [[left, right, *require_texts([] if wrong is None else [wrong], "negative")] for left, right, wrong in given]
    require_enough(len(set(a)), "first texts")
    train, dev = hold_out(rows, DEV_SHARE, seed, text=lambda row: row[0], at_most=MAX_DEV)
    asked = {same_text(row[0]) for row in dev}
    train = [row for row in train if asked.isdisjoint(map(same_text, row))]  # As in a pair that comes both ways round
    training = schedule(len(train), epochs, range(1, 4), batch_size, learning_rate)
    scorer = RCMDScorer.to_train(backbone)
    window, texts = scorer.backbone.window(MAX_TOKENS), [text for row in train for text in row]
    if cut := sum(bool(subwords.unread) for subwords in split_subwords(scorer.backbone.tokenizer, texts, window)):
        logger.warning(
            "%d of %d texts pass %d tokens, and only their starts are learned from.", cut, len(texts), window
        )

    def measure() -> float:
        read = scorer.encoder.read([text for row in [*dev, *train[:RIVALS]] for text in row])
        return _mean_reciprocal_rank(
            dev,
            train,
            lambda x, y: float(contributions(read[x].vectors, read[y].vectors, scorer.method, scorer.transport).sum()),
        )

    before = measure()
    logger.info("Training on %d rows for %d epochs, with %d held out.", len(train), training.epochs, len(dev))
    metric = DevMetric(METRIC, measure)
    history = contrast(scorer, train, metric, temperature=TEMPERATURE, max_tokens=window, training=training, seed=seed)
    values = {"word_overlap": _mean_reciprocal_rank(dev, train, word_overlap), "untrained": before, "clrcmd": measure()}
    return Trained(
        scorer,
        [DevScore(system, METRIC, value, len(dev)) for system, value in values.items()],
        {"scorer": history},
        {"backbone": scorer.backbone.origin, "seed": seed, "train_size": len(train), "training": training},
    )


def _mean_reciprocal_rank(
    dev: Sequence[Sequence[str]], spare: Sequence[Sequence[str]], similarity: Callable[[str, str], float]
) -> float:
    """Compute the mean reciprocal rank of each text's match, times 100.

    The match is ranked among the text's negative and the next rows' matches. A tie counts as half a place.
    """
    ranks = []
    for number, (text, match, *negative) in enumerate(dev):
        others = [*dev[number + 1 :], *dev[:number], *spare[:RIVALS]]
        right = {match, *(row[1] for row in others if row[0] == text)}
        rivals = [*negative, *[row[1] for row in others if row[1] not in right][:RIVALS]]
        match_score, scores = similarity(text, match), [similarity(text, rival) for rival in rivals]
        ranks.append(1 + sum((score > match_score) + (score == match_score) / 2 for score in scores))
    return 100 * fmean(1 / rank for rank in ranks)
