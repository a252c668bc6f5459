"""What SelfExplain's two extra losses cost in dev accuracy under the cpu preset. No test text is read.

It trains 24 classifiers, in one to two hours on one core. It reads the texts that a run of that preset has made.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import product
from pathlib import Path
from statistics import fmean

from scipy.stats import sem

from benchmarks.timing import Figure
from pellucid.corpora.examples import LabelledText
from pellucid.experiments.params import Params
from pellucid.experiments.selfexplain.params import SelfExplainParams
from pellucid.files import read_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.params import load_params
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import ParsedExample, parse_examples
from pellucid.selfexplain.plain import train_plain
from pellucid.selfexplain.train import first_store, train_classifier

DATASETS = ("trec6", "trec50")
"""The quickest to train on."""
SEEDS = range(1, 5)
"""None is a seed of the pipeline."""
WEIGHTS = {"plain": None} | {f"alpha and beta {weight}": {"alpha": weight, "beta": weight} for weight in (0.01, 0.1)}
Prepared = tuple[list[ParsedExample], list[ParsedExample], ConceptStore]


def prepare(params: SelfExplainParams, dataset: str) -> Prepared:
    parser, folder = load_parser(), Path("results/cpu/selfexplain", dataset, "texts")
    train, dev = (
        parse_examples(parser, read_jsonl(folder / f"{split}.jsonl", LabelledText)) for split in ("train", "dev")
    )
    return train, dev, first_store(load_encoder(params.backbone), train, params.concepts, params.model.max_tokens)


def dev_accuracy(params: SelfExplainParams, prepared: Prepared, weights: dict[str, float] | None, seed: int) -> float:
    """Of the last checkpoint, since the best one's would be flattered by its own choosing."""
    (train, dev, store), backbone = prepared, load_encoder(params.backbone)
    shared = {"training": params.training.model_copy(update={"evaluations": 1}), "seed": seed}
    if weights:
        settings = params.model.model_copy(update=weights)
        _, history = train_classifier(backbone, store, train, dev, parser=ParserSettings(), settings=settings, **shared)
    else:
        texts = ([LabelledText(row.parse.text, row.label) for row in rows] for rows in (train, dev))
        layer = params.model.model_dump(include={"max_tokens", "dropout", "layer_rate_factor"})
        _, history = train_plain(backbone, *texts, **layer, **shared)
    return next(point.value for point in history.measurements if point.metric == "dev_accuracy")


def run() -> Iterator[Figure]:
    params = load_params(Path("params.yaml"), Params, {"preset": "cpu"}).selfexplain
    prepared, found = {name: prepare(params, name) for name in DATASETS}, defaultdict(list)
    for seed, dataset, system in product(SEEDS, DATASETS, WEIGHTS):
        accuracy = dev_accuracy(params, deepcopy(prepared[dataset]), WEIGHTS[system], seed)
        print(f"seed {seed}: {dataset}: {system}: {accuracy:.2f}", flush=True)
        found[dataset, system].append(accuracy)

    for system in WEIGHTS:
        found["mean", system] = list(map(fmean, zip(*(found[name, system] for name in DATASETS), strict=True)))
    for (dataset, system), accuracies in found.items():
        yield Figure(dataset, system, "dev_accuracy", fmean(accuracies))
        if system != "plain":
            gains = [ours - plain for ours, plain in zip(accuracies, found[dataset, "plain"], strict=True)]
            yield Figure(dataset, system, "minus_plain", fmean(gains))
            yield Figure(dataset, system, "standard_error", sem(gains))
