"""The tasks and claims of focus vectors."""

from dataclasses import replace

from pellucid.experiments.focus import metrics
from pellucid.experiments.focus.systems import FocusSetup, Systems, row_against
from pellucid.pipeline.claims import Claim
from pellucid.pipeline.declarations import Experiment, Task


def declare(setup: FocusSetup) -> Experiment:
    datasets = setup.params.datasets
    tested = datasets if setup.params.split == "test" else []
    attributions = ["attention", "gradient_norm", "gradient_x_input"]
    rivals, change = ["padding", "keywords", "attention_offset"], "perplexity_minus_rival_in_percent"
    claims = [
        Claim("Leave-one-out is the best of four attributions", attributions, "precision_minus_loo", tested, -1),
        Claim("Focus vectors lower perplexity", [row_against("unsteered")], change, tested, -1),
        Claim("They beat padding, keywords and the attention offset", [*map(row_against, rivals)], change, tested, -1),
        Claim("They raise ROUGE-1", [row_against("unsteered")], "rouge1_minus_rival", tested),
    ]
    tasks = [task for dataset in datasets for task in _tasks(Systems(setup, dataset))]
    return Experiment(setup.paper, tasks, claims, [f"{setup.folder}/{name}/model/pellucid.json" for name in datasets])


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
        "Steering by people's highlights",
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
    unseen = (
        replace(task, dataset=f"{label}/{metrics.UNSEEN}", subset=metrics.UNSEEN) for task in (attribution, steering)
    )
    return [attribution, steering, dial, *unseen]
