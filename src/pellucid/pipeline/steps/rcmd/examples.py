"""Compare a few of the sample's pairs, for the report."""

from pathlib import Path

from pellucid.corpora.examples import ScoredPair, seeded_subset
from pellucid.corpora.tables import read_table
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import only
from pellucid.rcmd.api import RCMDScorer

SHOWN = 4


def run(*, scorer: Path, files: list[Path], data_seed: int, examples: Path) -> None:
    model = RCMDScorer.load(scorer)
    pairs = seeded_subset(read_table(only(files, "test.tsv"), ScoredPair), SHOWN, data_seed)
    write_jsonl(examples, (model.compare(pair.a, pair.b) for pair in pairs))
