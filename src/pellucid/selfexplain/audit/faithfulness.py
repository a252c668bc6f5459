"""What really happens when a ranking's best phrases are deleted, or are all that is kept (DeYoung et al. 2020)."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from pellucid.parsing.parser import Parse
from pellucid.selfexplain.deletion.measuring import Logits
from pellucid.selfexplain.phrases import within_budget
from pellucid.text.spans import ScoredSpan, Span

Rewrite = Callable[[str, Iterable[Span]], str]


class Prober:
    """Classifies rewrites of a set of texts, each distinct one once: good rankings choose the same phrases."""

    def __init__(self, classify: Logits, parses: Sequence[Parse], budgets: Sequence[float]) -> None:
        self._classify, self._parses, self._budgets = classify, parses, budgets
        self._known: dict[str, NDArray[np.float64]] = {}
        self._whole = self._probabilities([parse.text for parse in parses])
        self.labels: NDArray[np.intp] = self._whole.argmax(1)

    def fall(self, rewrite: Rewrite, rankings: Sequence[Sequence[ScoredSpan]]) -> NDArray[np.float64]:
        """For each text, the fall in its label's probability, averaged over the budgets.

        With `without` this is comprehensiveness, where higher is better. With `only` it is sufficiency, where lower is.
        """
        pairs = list(zip(self._parses, rankings, strict=True))
        falls = [
            self._whole
            - self._probabilities(
                [rewrite(parse.text, within_budget(ranking, parse, budget)) for parse, ranking in pairs]
            )
            for budget in self._budgets
        ]
        mean: NDArray[np.float64] = np.mean(falls, axis=0)[np.arange(len(pairs)), self.labels]
        return mean

    def _probabilities(self, texts: list[str]) -> NDArray[np.float64]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._classify(new).double().softmax(1).numpy(), strict=True))
        return np.stack([self._known[text] for text in texts])


def correlations(rankings: Sequence[Sequence[ScoredSpan]], truths: Sequence[Sequence[ScoredSpan]]) -> list[float]:
    """Spearman's correlation within each text, over the phrases that both score.

    A text whose truth ties them all is left out, so every ranking is scored on the same texts.
    """
    values = []
    for ranking, truth in zip(rankings, truths, strict=True):
        known: Mapping[tuple[int, int], float] = {(span.start, span.end): span.score for span in truth}
        pairs = np.array([(p.score, known[p.start, p.end]) for p in ranking if (p.start, p.end) in known])
        if len(pairs) and np.ptp(pairs[:, 1]):
            values.append(float(spearmanr(pairs).statistic) if np.ptp(pairs[:, 0]) else 0.0)
    return values
