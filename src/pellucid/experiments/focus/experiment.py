"""The tasks and claims of focus vectors."""

from collections.abc import Iterator
from dataclasses import replace

from pellucid.experiments.focus import metrics
from pellucid.experiments.focus.chat.tasks import chat_claims, chat_tasks
from pellucid.experiments.focus.systems import VECTORS, FocusSetup, Systems
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.declarations import Claim, Experiment, Task

CLAIMS = [
    (
        "leave-one-out finds the source sentence better than attention and gradients",
        "Leave-one-out is best",
        "loo",
        ["attention", "gradient_norm", "gradient_x_input"],
        [metrics.PRECISION],
    ),
    (
        "focus vectors improve perplexity, ROUGE and BERTScore",
        "Vectors beat no steering",
        VECTORS,
        ["unsteered"],
        metrics.STEERING_METRICS,
    ),
    (
        "focus vectors beat padding, keywords and the attention offset on every metric",
        "Vectors beat other steering",
        VECTORS,
        ["padding", "keywords", "attention_offset"],
        metrics.STEERING_METRICS,
    ),
]
"""The paper's, each with its label, its system, that system's rivals and the metrics."""


def declare(setup: FocusSetup) -> Experiment:
    datasets = setup.params.datasets
    tasks = [*(task for dataset in datasets for task in _tasks(Systems(setup, dataset))), *chat_tasks(setup)]
    models = [f"{setup.folder}/{name}/model/pellucid.json" for name in datasets]
    return Experiment(setup.paper, tasks, [*_claims(setup), *chat_claims(setup)], models)


def _claims(setup: FocusSetup) -> Iterator[Claim]:
    """Each is judged apart for every data set and backbone."""
    generators = [each for dataset in setup.params.datasets for each in Systems(setup, dataset).on_every_backbone()]
    several = any(systems.other for systems in generators)
    for text, label, system, rivals, measured in CLAIMS:
        for systems in generators:
            tested = [systems.dataset] if setup.params.split == "test" else []
            rows, backbone = list(map(systems.row, rivals)), systems.backbone_title if several else ""
            yield Claim(text, label, systems.row(system), rows, measured, tested, backbone=backbone)


def _tasks(systems: Systems) -> list[Task]:
    setup, dataset, split = systems.setup, systems.dataset, systems.setup.params.split
    label, source = systems.label, f"{systems.folder}/examples/{split}.jsonl"
    data = systems.settings(*systems.data_keys(), "split") | setup.description(dataset)
    attribution = Task(
        "attribution",
        "The sentence behind a target",
        label,
        [metrics.PRECISION, metrics.PERSONA_PRECISION, *metrics.LOSSES],
        [*systems.attributions(), systems.cut_off()],
        source,
        metrics.read_for_attribution,
        data | systems.settings("attribution_contexts"),
    )
    steering = Task(
        "steering",
        "Steering by the given highlights",
        label,
        metrics.STEERING_METRICS,
        systems.steered(),
        source,
        metrics.read_for_steering,
        data | systems.settings("generation_contexts", "bertscore"),
    )
    dial = Task(
        "dial",
        "Turning the strength up",
        label,
        metrics.DIAL_METRICS,
        [systems.targets(), *(entry for curve in systems.dial().values() for entry in curve.values())],
        source,
        metrics.read_for_steering,
        data | systems.settings("dial.contexts", "dial.backbone"),
    )
    caption = setup.caption(dataset).of_split(split)
    tasks = [replace(task, data=caption, dev=split == "dev") for task in (attribution, steering, dial)]
    unseen = Caption(f"{caption.title}, unseen dialogues", "The rows that share no dialogue with the dev set.")
    subsets = [
        replace(task, dataset=f"{label}/{metrics.UNSEEN}", subset=metrics.UNSEEN, data=unseen) for task in tasks[:2]
    ]
    return [*tasks, *subsets]
