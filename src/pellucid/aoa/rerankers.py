"""A re-ranker: which features it weighs, which candidates it sees, and how its weights are tuned."""

from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.aoa.nbest import PRETRAINED, NBest
from pellucid.aoa.reranking import Weights, logistic_weights, rerank, tune_weights
from pellucid.aoa.settings import MiraSettings


@dataclass(frozen=True)
class Reranker:
    features: tuple[str, ...]
    n_best: int
    logistic: bool = False
    """Tune by logistic regression, in place of MIRA."""

    def tune(self, dev: Sequence[NBest], mira: MiraSettings, seed: int) -> Weights:
        lists = list(map(self._shortlist, dev))
        if self.logistic:
            return logistic_weights(lists, self.features)
        return tune_weights(lists, self.features, mira, seed)

    def choose(self, candidates: NBest, weights: Weights) -> str:
        shortlist = self._shortlist(candidates)
        return shortlist.candidates[rerank(shortlist, weights)[0]]

    def _shortlist(self, candidates: NBest) -> NBest:
        """The pretrained feature is no part of the paper, and sees every candidate."""
        return candidates.best(None if PRETRAINED in self.features else self.n_best)
