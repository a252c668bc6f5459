"""Link the alignment benchmarks' chunks with one encoder."""

from itertools import product
from pathlib import Path
from typing import get_args

from pellucid.corpora.ists import AlignedPair, write_wa
from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.steps.rcmd.loading import load_scorer
from pellucid.pipeline.steps.rcmd.systems import ALIGNER, WAYS, Encoder
from pellucid.rcmd.chunks import linked
from pellucid.rcmd.evaluate import align_chunks
from pellucid.rcmd.settings import AlignmentSettings, Method, TransportSettings


def run(
    *,
    encoder: str,
    trained: list[Path],
    chunks: list[Path],
    backbone: str,
    max_tokens: int,
    transport: TransportSettings,
    alignment: AlignmentSettings,
    links: Path,
    for_semeval: list[Path],
) -> Outcome:
    """`for_semeval` holds each data set's files in turn, one for each of `WAYS`."""
    own, scorer = Encoder.named(encoder), load_scorer(trained, backbone, max_tokens, transport)
    golds = [read_jsonl(path, AlignedPair) for path in chunks]
    found = [align_chunks(scorer, gold, get_args(Method), {ALIGNER: alignment}) for gold in golds]
    for path, (number, way) in zip(for_semeval, product(range(len(golds)), WAYS), strict=True):
        write_wa(path, list(map(linked, golds[number], found[number][way])))
    reported = [*own.methods(every_plan=True), ALIGNER]
    write_json(links, [{own.system(way): row[way] for way in reported} for row in found])
    return Outcome(models={own.sibling("backbone"): scorer.backbone.origin})
