"""Score every benchmark's pairs with one encoder."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.rcmd.loading import load_scorer
from pellucid.pipeline.steps.rcmd.systems import Encoder
from pellucid.rcmd import evaluate
from pellucid.rcmd.settings import TransportSettings


def run(
    *,
    encoder: str,
    trained: list[Path],
    pairs: list[Path],
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    similarities: Path,
) -> Outcome:
    own, scorer = Encoder.named(encoder), load_scorer(trained, backbone, max_tokens, transport)
    predicted = [
        evaluate.similarities(scorer, read_jsonl(path, ScoredPair), own.methods(every_plan=path == pairs[0]))
        for path in pairs
    ]
    write_json(similarities, [{own.system(method): scores for method, scores in row.items()} for row in predicted])
    return Outcome(models={own.sibling("backbone"): scorer.backbone.origin})
