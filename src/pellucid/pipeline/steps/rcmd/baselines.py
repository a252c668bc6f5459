"""Score and align by word overlap, which uses no model."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, write_wa
from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.steps.rcmd.systems import BASELINE
from pellucid.rcmd.baselines import overlap_alignment, word_overlap
from pellucid.rcmd.chunks import linked


def run(*, pairs: list[Path], chunks: list[Path], similarities: Path, links: Path, for_semeval: list[Path]) -> None:
    scores = [{BASELINE: [word_overlap(pair.a, pair.b) for pair in read_jsonl(path, ScoredPair)]} for path in pairs]
    write_json(similarities, scores)
    found = []
    for path, output in zip(chunks, for_semeval, strict=True):
        gold = read_jsonl(path, AlignedPair)
        found.append({BASELINE: list(map(overlap_alignment, gold))})
        write_wa(output, list(map(linked, gold, found[-1][BASELINE])))
    write_json(links, found)
