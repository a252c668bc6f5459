"""Choosing the fall in log probability below which a claim has no source, and scoring it beside word overlap.

Each of SourceSum's summary sentences is attributed to its own article, and to another. A harder test gives it its own
article without the sentences that people marked as its sources. News repeats its facts, so some support is often left,
and that test plays no part in the choice.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np

from benchmarks.inputs import SEED, corpus_file
from benchmarks.timing import Figure
from pellucid import FocusGenerator
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.news import SourcedSentence, read_sourcesum
from pellucid.focus.claims import MIN_NATS
from pellucid.models.backbones import SMALL_GENERATOR
from pellucid.rcmd.baselines import word_overlap
from pellucid.text.sentences import split_sentences

SIZE = 100
LARGE, LARGE_SIZE = "facebook/bart-large-cnn", 20
SOURCES = ("its own article", "another article", "its article less its sources")
Scores = dict[str, list[float]]


def run() -> Iterator[Figure]:
    rows = read_sourcesum(corpus_file("sourcesum/cnn_reference.json"))
    dev, test = (seeded_subset([row for row in rows if (row.split == "test") == held], SIZE, SEED) for held in (0, 1))
    falls = _falls(SMALL_GENERATOR, "summarize:")
    for system, score, grid in [
        (SMALL_GENERATOR, falls, range(21)),
        ("word_overlap", _overlap, np.arange(0, 0.5, 0.01)),
    ]:
        scores = _scores(score, dev, SOURCES[:2])
        chosen = float(max(grid, key=lambda threshold: _balanced_accuracy(scores, threshold)))
        yield Figure(f"{SIZE} dev claims", system, "best_threshold", chosen)
        yield from _figures(system, _scores(score, test), MIN_NATS if score is falls else chosen)
    yield from _figures(LARGE, _scores(_falls(LARGE, ""), test[:LARGE_SIZE]), MIN_NATS)


def _falls(model: str, prompt: str) -> Callable[[str, str], float]:
    generator = FocusGenerator.load(model)
    return lambda source, claim: max(
        found.sentences[0].score for found in generator.attribute(source, claim, prompt=prompt).claims
    )


def _overlap(source: str, claim: str) -> float:
    return max(word_overlap(sentence.text, claim) for sentence in split_sentences(source))


def _scores(
    score: Callable[[str, str], float], rows: Sequence[SourcedSentence], kinds: Sequence[str] = SOURCES
) -> Scores:
    scores: Scores = {kind: [] for kind in kinds}
    for number, row in enumerate(rows):
        other = next(other for other in [*rows[number:], *rows] if other.article_id != row.article_id)
        rest = " ".join(sentence.text for sentence in row.sentences if sentence not in row.sources)
        for found, source in zip(scores.values(), (row.text, other.text, rest), strict=False):
            found.append(score(source, row.summary))
    return scores


def _balanced_accuracy(scores: Scores, threshold: float) -> float:
    sourced, unsourced = (fmean(score >= threshold for score in found) for found in scores.values())
    return (sourced + 1 - unsourced) / 2


def _figures(system: str, scores: Scores, threshold: float) -> Iterator[Figure]:
    for source, found in scores.items():
        traced = 100 * fmean(score >= threshold for score in found)
        yield Figure(f"{len(found)} test claims, on {source}", system, "percent_traced", traced)
