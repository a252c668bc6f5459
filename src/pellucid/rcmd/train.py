"""Contrastive training on NLI triplets (Lee et al. 2022, section 3.4): CLRCMD, or SimCSE-avg under mean pooling."""

from collections.abc import Sequence
from itertools import islice

import torch
from scipy.stats import spearmanr
from torch import Tensor
from torch.nn.functional import pad

from pellucid.corpora.examples import ScoredPair, Triplet
from pellucid.errors import InputError
from pellucid.rcmd.api import RCMDScorer
from pellucid.rcmd.contrastive import contrastive_loss, pooled_similarity, sparse_similarity
from pellucid.rcmd.encoding import TokenEncoder
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.pooling import Pooling
from pellucid.text.subwords import split_subwords
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

SIMILARITIES = {"rcmd": sparse_similarity, "mean_pooling": pooled_similarity}
LENGTH_GROUPS = 5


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
    """Train `scorer` in place under its own method, keeping its best Spearman on `dev`.

    It reads the first `max_tokens` of each sentence. Under one seed, both methods get the same batches and dropout.
    """
    if len({pair.score for pair in dev}) < 2:
        raise InputError("The dev pairs need two different scores or more, to choose a checkpoint with.")

    def spearman() -> float:
        predicted = similarities(scorer, dev, [scorer.method])[scorer.method]
        return 100 * float(spearmanr(predicted, [pair.score for pair in dev]).statistic)

    rows, metric = [(triplet.a, triplet.b, triplet.negative) for triplet in triplets], DevMetric("spearman", spearman)
    return contrast(scorer, rows, metric, temperature=temperature, max_tokens=max_tokens, training=training, seed=seed)


def contrast(
    scorer: RCMDScorer,
    rows: Sequence[Sequence[str]],
    dev: DevMetric,
    *,
    temperature: float,
    max_tokens: int,
    training: TrainingSettings,
    seed: int,
) -> History:
    """Each row is a text, its match, and a hard negative if it has one. The rest of a batch are negatives too."""
    if scorer.method not in SIMILARITIES:
        raise InputError(f"A scorer cannot be trained under {scorer.method}. Choose from: {', '.join(SIMILARITIES)}.")
    scorer.backbone.check_window(max_tokens)
    scorer.pooling = Pooling()  # A sentence-transformers model's own layers would not fit the trained encoder
    scorer.encoder.prompts = (prompt := scorer.encoder.prompts[0]), prompt
    texts = [text for row in rows for text in row]
    subwords = iter(split_subwords(scorer.backbone.tokenizer, texts, max_tokens, prompt=prompt))

    def loss(batch: list[list[list[int]]]) -> Tensor:
        others = [*(row[1] for row in batch), *(negative for row in batch for negative in row[2:])]
        vectors, mask = encode_by_length(scorer.encoder, [*(row[0] for row in batch), *others])
        size, longest = len(batch), max(map(len, others))
        with torch.autocast(vectors.device.type, enabled=False):  # The temperature would magnify rounded cosines
            vectors = vectors.float()
            rest = vectors[size:, :longest], mask[size:, :longest]
            return contrastive_loss(SIMILARITIES[scorer.method](vectors[:size], mask[:size], *rest), temperature)

    return fit(
        scorer.encoder,
        [[tokenised.ids for tokenised in islice(subwords, len(row))] for row in rows],
        length=lambda _: 0,  # Batch mates are the negatives, so they stay a random draw
        loss=loss,
        dev=dev,
        settings=training,
        seed=seed,
    )


def encode_by_length(encoder: TokenEncoder, sentences: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
    """Return token vectors [sentence, token, hidden] and their mask. Batching by length saves padding."""
    lengths = torch.tensor([len(ids) for ids in sentences])
    order, longest = lengths.argsort(stable=True), int(lengths.max())
    groups = [encoder([sentences[n] for n in group])[0] for group in order.chunk(LENGTH_GROUPS)]
    vectors = torch.cat([pad(group, (0, 0, 0, longest - group.shape[1])) for group in groups])[order.argsort()]
    return vectors, (torch.arange(longest) < lengths[:, None]).to(vectors.device)
