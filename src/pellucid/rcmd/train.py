"""CLRCMD: contrastive training on NLI triplets, with RCMD as the similarity (Lee et al. 2022, section 3.4)."""

from collections.abc import Sequence

from scipy.stats import spearmanr
from torch import Tensor

from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.model import batch_similarity, contrastive_loss
from pellucid.text.subwords import split_subwords
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

Tokenised = tuple[list[int], list[int], list[int]]


def train_scorer(
    scorer: RCMDScorer,
    triplets: Sequence[Triplet],
    dev: Sequence[ScoredPair],
    *,
    temperature: float,
    max_tokens: int,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Train `scorer` in place on the first `max_tokens` of each sentence, keeping its best Spearman on `dev`."""
    scorer.backbone.check_window(max_tokens)
    texts = [text for triplet in triplets for text in (triplet.a, triplet.b, triplet.negative)]
    ids = [subwords.ids for subwords in split_subwords(scorer.backbone.tokenizer, texts, max_tokens)]
    examples = list(zip(ids[0::3], ids[1::3], ids[2::3], strict=True))

    def loss(batch: list[Tokenised]) -> Tensor:
        premises, positives, negatives = zip(*batch, strict=True)
        similarity = batch_similarity(*scorer.encode(premises), *scorer.encode(positives + negatives))
        return contrastive_loss(similarity, temperature)

    def spearman() -> float:
        predicted = similarities(scorer, dev, ["rcmd"])["rcmd"]
        return 100 * float(spearmanr(predicted, [pair.score for pair in dev]).statistic)

    return fit(
        scorer.network,
        examples,
        length=lambda example: max(map(len, example[1:])),  # Two of the three are padded together
        loss=loss,
        dev=DevMetric("spearman", spearman),
        settings=training,
        seed=seed,
    )
