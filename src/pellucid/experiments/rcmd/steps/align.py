"""Link the alignment benchmarks' chunks with one encoder: by the paper's rule under each plan, and by the aligner."""

from pathlib import Path
from typing import get_args

from pellucid.corpora.ists import AlignedPair
from pellucid.experiments.rcmd.metrics import link_predictions
from pellucid.experiments.rcmd.steps.loading import load_scorer
from pellucid.files import read_jsonl, write_json, write_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.rcmd.evaluate import align_chunks
from pellucid.rcmd.settings import AlignmentSettings, Method, TransportSettings


def run(
    *,
    trained: list[Path],
    chunks: list[Path],
    alignment_datasets: list[str],
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    alignment: AlignmentSettings,
    alignment_trials: dict[str, AlignmentSettings] | None = None,
    predictions: Path,
    links: Path,
) -> Outcome:
    scorer = load_scorer(trained, backbone, max_tokens, transport)
    aligners = {"aligner": alignment} | {f"aligner_{name}": trial for name, trial in (alignment_trials or {}).items()}
    golds = {dataset: read_jsonl(path, AlignedPair) for dataset, path in zip(alignment_datasets, chunks, strict=True)}
    found = {dataset: align_chunks(scorer, gold, get_args(Method), aligners) for dataset, gold in golds.items()}
    write_json(links, found)
    write_jsonl(
        predictions,
        (link_predictions(f"{name}/{way}", golds[name], found[name][way]) for name in golds for way in found[name]),
    )
    return Outcome(models={"backbone": scorer.backbone.origin})
