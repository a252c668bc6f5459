"""Score an encoder's linked chunks against people's, under the official gold and the paper's filtered one."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.corpora.ists import AlignedPair
from pellucid.files import read_json, read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.steps.rcmd.systems import rivals_of
from pellucid.rcmd.chunks import AUTHORS_LOWEST_SCORE, ChunkPairs, alignment_f1, overlaps

Links = list[dict[str, list[ChunkPairs]]]
"""For each data set, each system's linked chunks of every pair."""


def run(
    *,
    encoder: str,
    alignment_datasets: list[str],
    chunks: list[Path],
    links: Path,
    rivals: list[Path],
    resamples: int,
    data_seed: int,
) -> Outcome:
    ours, *others = (read_json(path, Links) for path in (links, *rivals))
    scores = []
    for number, (dataset, path) in enumerate(zip(alignment_datasets, chunks, strict=True)):
        gold, scorer = read_jsonl(path, AlignedPair), Scorer(dataset, resamples, data_seed)
        everyone = {system: found for own in (ours, *others) for system, found in own[number].items()}
        for system, found in ours[number].items():
            own, filtered = _rows(gold, found), _rows(gold, found, AUTHORS_LOWEST_SCORE)
            scores.append(scorer.score(system, "alignment_f1", own, alignment_f1))
            scores.append(scorer.score(system, "filtered_alignment_f1", filtered, alignment_f1))
            for name, rival in rivals_of(encoder, system, "rcmd").items():
                theirs = _rows(gold, everyone[rival])
                scores.append(scorer.difference(system, f"alignment_f1_minus_{name}", own, theirs, alignment_f1))
    return Outcome(scores)


def _rows(gold: Sequence[AlignedPair], found: Sequence[ChunkPairs], lowest_score: float = 0) -> list[list[float]]:
    return [overlaps(pair, own, lowest_score) for pair, own in zip(gold, found, strict=True)]
