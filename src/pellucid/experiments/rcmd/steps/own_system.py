"""Run a user's pair scorer, `function(a, b)`, or aligner, `function(a_chunks, b_chunks)`."""

from operator import index
from pathlib import Path

from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair
from pellucid.display.progress import track
from pellucid.experiments.rcmd.metrics import link_predictions
from pellucid.experiments.rcmd.params import OwnPairSystem
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.own_functions import OwnFunction
from pellucid.pipeline.predictions import Predictions, timed
from pellucid.rcmd.chunks import ChunkPairs, chunk_spans


def run(
    *,
    system: str,
    own_system: OwnPairSystem,
    trained: list[Path],
    datasets: list[str],
    sources: list[Path],
    data_seed: int,
    predictions: Path,
) -> None:
    model = None
    if trained:
        from pellucid.rcmd.api import RCMDScorer  # Torch is slow to import, and a function may not need it

        model = RCMDScorer.load(trained[0])
    predict, arguments = (_score, "a, b") if own_system.kind == "scorer" else (_align, "a_chunks, b_chunks")
    function = OwnFunction(system, own_system, arguments, data_seed, model)
    write_jsonl(predictions, [timed(predict, function, *source) for source in zip(datasets, sources, strict=True)])


def _score(function: OwnFunction, dataset: str, path: Path) -> Predictions:
    pairs = track(read_jsonl(path, ScoredPair), dataset)
    return Predictions.of(dataset, [function.number(item, pair.a, pair.b) for item, pair in enumerate(pairs)])


def _align(function: OwnFunction, dataset: str, path: Path) -> Predictions:
    gold = read_jsonl(path, AlignedPair)
    return link_predictions(
        dataset, gold, [_links(function, *numbered) for numbered in enumerate(track(gold, dataset))]
    )


def _links(function: OwnFunction, item: int, pair: AlignedPair) -> ChunkPairs:
    a, b = ([span.text for span in chunk_spans(side)] for side in (pair.a, pair.b))
    rows, columns = len(a), len(b)
    result = function.call(item, a, b)
    try:
        links = sorted({(index(i), index(j)) for i, j in result})
        if all(0 <= i < rows and 0 <= j < columns for i, j in links):
            return links
    except (TypeError, ValueError):
        pass
    raise function.wrong_result(
        item, result, f"pairs (i, j) of places from 0, with i below {rows} and j below {columns}"
    )
