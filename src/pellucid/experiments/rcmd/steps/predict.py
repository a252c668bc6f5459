"""Score each benchmark's pairs with one encoder, under its plans."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.experiments.rcmd.steps.loading import load_scorer
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.predictions import Predictions
from pellucid.rcmd.evaluate import similarities
from pellucid.rcmd.settings import Method, TransportSettings


def run(
    *,
    trained: list[Path],
    pairs: list[Path],
    plans: list[tuple[str, list[Method]]],
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    predictions: Path,
) -> Outcome:
    """`plans` names each of the data sets in `pairs`, with the plans to score it under."""
    scorer, found = load_scorer(trained, backbone, max_tokens, transport), []
    for path, (dataset, methods) in zip(pairs, plans, strict=True):
        for method, scores in similarities(scorer, read_jsonl(path, ScoredPair), methods).items():
            found.append(Predictions.of(f"{dataset}/{method}", scores))
    write_jsonl(predictions, found)
    return Outcome(models={"backbone": scorer.backbone.origin})
