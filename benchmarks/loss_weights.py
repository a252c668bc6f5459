"""What SelfExplain's two extra losses cost in dev accuracy under the cpu preset, over many seeds. No test text is read.

It trains 150 classifiers, one on each core, so it wants a GPU. First make the texts, as docs/selfexplain.md says.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import fmean

from joblib import Parallel, delayed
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

SEEDS = range(1, 7)
"""None is a seed of the pipeline."""
WEIGHTS = {"plain": None} | {
    f"alpha {alpha}, beta {beta}": {"alpha": alpha, "beta": beta}
    for alpha, beta in [(0.01, 0.01), (0.01, 0.1), (0.1, 0.1), (0.5, 0.5)]
}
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
    on_every_core = Parallel(n_jobs=-1, return_as="generator", max_nbytes=None)
    prepared = dict(
        zip(params.datasets, on_every_core(delayed(prepare)(params, name) for name in params.datasets), strict=True)
    )
    runs, found = list(product(SEEDS, params.datasets, WEIGHTS)), defaultdict(list)
    jobs = (delayed(dev_accuracy)(params, prepared[name], WEIGHTS[system], seed) for seed, name, system in runs)
    for (seed, dataset, system), accuracy in zip(runs, on_every_core(jobs), strict=True):
        print(f"seed {seed}: {dataset}: {system}: {accuracy:.2f}", flush=True)
        found[dataset, system].append(accuracy)

    for system in WEIGHTS:
        found["mean", system] = list(map(fmean, zip(*(found[name, system] for name in params.datasets), strict=True)))
    for (dataset, system), accuracies in found.items():
        yield Figure(dataset, system, "dev_accuracy", fmean(accuracies))
        if system != "plain":
            gains = [ours - plain for ours, plain in zip(accuracies, found[dataset, "plain"], strict=True)]
            yield Figure(dataset, system, "minus_plain", fmean(gains))
            yield Figure(dataset, system, "standard_error", sem(gains))
