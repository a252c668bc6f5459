"""Score and align by word overlap, which uses no model."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, write_wa
from pellucid.experiments.rcmd.metrics import link_predictions
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.predictions import Predictions
from pellucid.rcmd.baselines import overlap_alignment, word_overlap
from pellucid.rcmd.chunks import linked


def run(
    *,
    datasets: list[str],
    pairs: list[Path],
    alignment_datasets: list[str],
    chunks: list[Path],
    similarities: Path,
    links: Path,
    for_semeval: list[Path],
) -> None:
    scores = ([word_overlap(pair.a, pair.b) for pair in read_jsonl(path, ScoredPair)] for path in pairs)
    write_jsonl(similarities, map(Predictions.of, datasets, scores))
    aligned = []
    for dataset, path, output in zip(alignment_datasets, chunks, for_semeval, strict=True):
        gold = read_jsonl(path, AlignedPair)
        found = list(map(overlap_alignment, gold))
        aligned.append(link_predictions(dataset, gold, found))
        write_wa(output, list(map(linked, gold, found)))
    write_jsonl(links, aligned)
