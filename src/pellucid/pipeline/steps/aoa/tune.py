"""Tune the weights on the dev lists, adding one language model at a time."""

from pathlib import Path

from pellucid.aoa.nbest import FEATURES, NBest
from pellucid.aoa.reranking import tune_weights
from pellucid.aoa.settings import MiraSettings
from pellucid.files import read_jsonl, write_json

SYSTEMS = {"reader_global": FEATURES[:2], "reader_global_local": FEATURES[:3], "reranked": FEATURES}


def run(*, dev_lists: Path, mira: MiraSettings, seed: int, weights: Path) -> None:
    lists = read_jsonl(dev_lists, NBest)
    write_json(weights, {system: tune_weights(lists, features, mira, seed) for system, features in SYSTEMS.items()})
