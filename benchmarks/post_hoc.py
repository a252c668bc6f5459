"""Explaining another model's long reviews, against deleting every phrase and against a random choice of them.

A review is SST test sentences, two thirds of one polarity. The search's settings were chosen on such reviews from dev.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean

from benchmarks.inputs import SEED, corpus_file
from benchmarks.timing import OURS, Figure, race
from pellucid import PostHocClassifier
from pellucid.corpora.sst import read_sst2
from pellucid.selfexplain.deletion.explained import Explained
from pellucid.selfexplain.deletion.measuring import without
from pellucid.selfexplain.results import Classification
from pellucid.selfexplain.windows import weighted_mean
from pellucid.text.spans import Span
from pellucid.text.windows import split_windows

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
REVIEWS, WORDS = 6, 800
DELETED = (1, 3, 5, 10)


def run() -> Iterator[Figure]:
    """All at fast precision, since deleting every phrase of one review takes ten minutes otherwise."""
    classifier, work = PostHocClassifier.load(MODEL, precision="fast"), f"{REVIEWS} reviews of {WORDS} words"
    classifier.classify("A slow start, but a wonderful ending.")
    figures: dict[tuple[str, str], list[float]] = defaultdict(list)
    for number in range(REVIEWS):
        text = _review(number)
        plain = race({"plain": partial(classifier.logits, [text])}, rounds=5)["plain"].seconds
        explain = partial(classifier.classify, text)
        timed = race({OURS: explain, "exhaustive": partial(explain, exhaustive=True)}, rounds=1)
        for system, timing in timed.items():
            figures[system, "seconds"].append(timing.seconds)
            figures[system, "plain_passes"].append(timing.seconds / plain)
        rankings = {system: [p for p in timing.output.phrases if p.score > 0] for system, timing in timed.items()}
        result = timed["exhaustive"].output
        rankings["random"] = random.Random(SEED).sample(result.phrases, max(DELETED))
        for system, phrases in rankings.items():
            falls = [_fall(classifier, result, phrases[:count]) for count in DELETED]
            figures[system, "comprehensiveness"].append(fmean(falls))
            for count, fall in zip(DELETED, falls, strict=True):
                figures[system, f"fall_without_{count}"].append(fall)
    yield from (Figure(work, system, metric, fmean(values)) for (system, metric), values in figures.items())


def _review(number: int) -> str:
    rows, generator, sentences = read_sst2(corpus_file("sst/test.txt")), random.Random(SEED + number), []
    for row in generator.sample(rows, len(rows)):
        if row.label == ("positive", "negative")[number % 2] or generator.random() < 0.5:
            sentences.append(row.text)
        if sum(word[0].isalnum() for word in " ".join(sentences).split()) >= WORDS:
            break
    return " ".join(sentences)


def _fall(classifier: PostHocClassifier, result: Classification, phrases: Sequence[Span]) -> float:
    """In the label's log odds, with the phrases deleted together. The windows stay where they were."""
    (windows,) = split_windows(classifier.backbone.tokenizer, [result.text], classifier.max_tokens)
    parts = [
        without(
            window.span.text, [phrase.moved(-window.span.start) for phrase in phrases if phrase.overlaps(window.span)]
        )
        for window in windows
    ]
    explained = Explained.named(result.label, classifier.labels, classifier.problem_type)
    return (
        result.output
        - explained.prediction(weighted_mean(classifier.logits(parts), windows), classifier.labels)["output"]
    )
