"""Score every plan and every setting of the aligner on dev data, which is what to choose them by."""

from pathlib import Path

import numpy as np

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer, spearman
from pellucid.pipeline.steps.rcmd.loading import load_scorer
from pellucid.pipeline.steps.rcmd.systems import ALIGNER, Encoder
from pellucid.rcmd.chunks import alignment_f1, overlaps
from pellucid.rcmd.evaluate import align_chunks, similarities
from pellucid.rcmd.settings import AlignmentSettings, TransportSettings


def run(
    *,
    encoder: str,
    trained: list[Path],
    datasets: list[str],
    pairs: Path,
    alignment_datasets: list[str],
    chunks: list[Path],
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    alignment: AlignmentSettings,
    alignment_trials: dict[str, AlignmentSettings],
    resamples: int,
    data_seed: int,
) -> Outcome:
    own, model = Encoder.named(encoder), load_scorer(trained, backbone, max_tokens, transport)
    methods, dev = own.methods(every_plan=True), read_jsonl(pairs, ScoredPair)
    scorer, gold = Scorer(f"{datasets[0]}_dev", resamples, data_seed), [pair.score for pair in dev]
    scores = [
        scorer.score(own.system(method), "spearman", np.column_stack([predicted, gold]), spearman)
        for method, predicted in similarities(model, dev, methods).items()
    ]

    aligners = {ALIGNER: alignment} | {f"{ALIGNER}_{name}": trial for name, trial in alignment_trials.items()}
    for dataset, path in zip(alignment_datasets, chunks, strict=True):
        scorer, aligned = Scorer(f"{dataset}_dev", resamples, data_seed), read_jsonl(path, AlignedPair)
        for way, found in align_chunks(model, aligned, methods, aligners).items():
            rows = list(map(overlaps, aligned, found))
            scores.append(scorer.score(own.system(way), "alignment_f1", rows, alignment_f1))
    return Outcome(scores, models={own.sibling("backbone"): model.backbone.origin})
