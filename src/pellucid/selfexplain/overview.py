"""The phrases that matter most for each label, across many texts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from pellucid.selfexplain.results import Classification
from pellucid.text.spans import best_first

PHRASES_PER_TEXT = 3
DECISIVE = 5
"""Scores are capped at this value. Otherwise one text of which the model is very sure would outweigh many."""


@dataclass(frozen=True)
class CommonPhrase:
    text: str
    texts: int
    """The number of texts in which the phrase was among the strongest support for the label."""
    mean_score: float


class Overview:
    """Ranks by the sum of a phrase's scores, so that it must be both common and strong."""

    def __init__(self) -> None:
        self.labels: Counter[str] = Counter()
        self.left_out = 0
        """How many texts the model could read little of."""
        self._scores: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add(self, result: Classification) -> None:
        if result.warning:
            self.left_out += 1
            return
        self.labels[result.label] += 1
        best: dict[str, float] = {}
        for rank, phrase in enumerate(
            best_first([*result.shown(), *result.shown(pair=True)])[:PHRASES_PER_TEXT], start=1
        ):
            best.setdefault(" ".join(phrase.text.lower().split()), phrase.score if result.signed else 1 / rank)
        for text, score in best.items():
            if score > 0:
                self._scores[result.label][text].append(score)

    def phrases(self, label: str, count: int = 10) -> list[CommonPhrase]:
        ranked = sorted(self._scores[label].items(), key=lambda item: -sum(min(score, DECISIVE) for score in item[1]))
        return [CommonPhrase(text, len(scores), fmean(scores)) for text, scores in ranked[:count]]
