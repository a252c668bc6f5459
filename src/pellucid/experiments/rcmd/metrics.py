"""What RCMD's systems are measured by, and on which items."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, Chunked, ChunkLink
from pellucid.corpora.nli import sentence_key
from pellucid.files import read_jsonl
from pellucid.pipeline.declarations import Item, Metric
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.pipeline.statistics import PERCENT, SIGNED_PERCENT, of_sums, spearman
from pellucid.rcmd.chunks import AUTHORS_LOWEST_SCORE, ChunkPairs, alignment_f1, linked, overlaps

UNSEEN = "unseen_pairs"

SPEARMAN = Metric(
    "spearman",
    "Spearman",
    "The rank correlation × 100 between the system's similarities and the data set's ratings.",
    statistic=spearman,
    terms=lambda item, prediction: [float(prediction.output), float(item.gold)],
    limits=SIGNED_PERCENT,
)
ALIGNMENT_F1 = Metric(
    "alignment_f1",
    "Alignment F1",
    "SemEval's F1 of the linked chunks' words.",
    statistic=of_sums(alignment_f1),
    limits=PERCENT,
)
FILTERED_F1 = Metric(
    "filtered_alignment_f1",
    "Filtered F1",
    "The same F1 without the gold links that are rated below 3, as in the paper.",
    statistic=of_sums(alignment_f1),
    limits=PERCENT,
)


def megabytes(batch_size: int) -> Metric:
    definition = f"The memory that a training step's similarities take, in a batch of {batch_size}."
    return Metric(f"megabytes_at_{batch_size}", f"MB at {batch_size}", definition, "lower")


def read_pairs(path: Path) -> list[Item]:
    """STS-B was drawn from the years' sets. A pair is resampled in all of its sets at once."""
    pairs = read_jsonl(path, ScoredPair)
    return [Item(_keys(pair), f"{pair.a}\n{pair.b}", pair.score) for pair in pairs]


def read_pairs_beside(dev: Path, path: Path) -> list[Item]:
    """The pairs that `dev` lacks, in either order, are the subset UNSEEN."""
    seen = {frozenset(_keys(pair)) for pair in read_jsonl(dev, ScoredPair)}
    pairs = zip(read_pairs(path), read_jsonl(path, ScoredPair), strict=True)
    return [item if frozenset(_keys(pair)) in seen else replace(item, subsets=[UNSEEN]) for item, pair in pairs]


def _keys(pair: ScoredPair) -> tuple[str, str]:
    return sentence_key(pair.a), sentence_key(pair.b)


def read_chunks(path: Path) -> list[Item]:
    return [
        Item(number, f"{_bracketed(pair.a)}\n{_bracketed(pair.b)}", _in_words(pair, pair.links))
        for number, pair in enumerate(read_jsonl(path, AlignedPair))
    ]


def link_predictions(key: str, gold: Sequence[AlignedPair], found: Sequence[ChunkPairs]) -> Predictions:
    rows = []
    for item, (pair, links) in enumerate(zip(gold, found, strict=True)):
        measures = {
            ALIGNMENT_F1.name: overlaps(pair, links),
            FILTERED_F1.name: overlaps(pair, links, AUTHORS_LOWEST_SCORE),
        }
        rows.append(Prediction(item, _in_words(pair, linked(pair, links).links), measures))
    return Predictions(key, rows)


def _words(sentence: Chunked, places: Iterable[int]) -> str:
    return " ".join(sentence.words[place] for place in places)


def _bracketed(sentence: Chunked) -> str:
    return " ".join(f"[{_words(sentence, chunk)}]" for chunk in sentence.chunks)


def _in_words(pair: AlignedPair, links: Iterable[ChunkLink]) -> str:
    return " | ".join(f"{_words(pair.a, link.a)} ↔ {_words(pair.b, link.b)}" for link in links)
