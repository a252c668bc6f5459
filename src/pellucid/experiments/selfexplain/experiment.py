"""SelfExplain's tasks and claims."""

from collections.abc import Sequence
from dataclasses import replace

from pellucid.experiments.selfexplain import metrics
from pellucid.experiments.selfexplain.params import PAIR
from pellucid.experiments.selfexplain.systems import SelfExplainSetup, Systems
from pellucid.pipeline.captions import Caption, backbone_title
from pellucid.pipeline.declarations import Claim, Entry, Experiment, Metric, Task, split_name


def declare(setup: SelfExplainSetup) -> Experiment:
    params = setup.params
    accuracies = [_accuracy(setup, dataset) for dataset in params.datasets]
    concepts = [
        _task(setup, "concepts", "Retrieved concepts", name, metrics.CONCEPT_METRICS, Systems(setup, name).retrievals())
        for name in params.datasets
    ]
    sufficiency = [_sufficiency(setup, params.datasets[0])] if params.sufficiency.enabled else []
    audits = [_audit(setup, dataset) for dataset in params.audited]

    models = [f"{setup.folder}/{dataset}/model/pellucid.json" for dataset in params.datasets]
    tasks = [*accuracies, _mean(setup, accuracies), *audits, *sufficiency, *concepts]
    return Experiment(setup.paper, tasks, _claims(setup), models)


def _claims(setup: SelfExplainSetup) -> list[Claim]:
    """The paper's are judged on LIL as the paper writes it, and not with the sign that the authors' code gives it."""
    params, on_evidence = setup.params, [metrics.ACCURACY_ON_EVIDENCE]
    audited = params.audited if params.audit.split == "test" else []
    fresh = params.datasets[:1] if params.sufficiency.enabled else []
    no_cost = Claim(
        f"the explaining layers cost no accuracy, to within {params.accuracy_margin:g} points",
        "No cost in accuracy",
        "selfexplain",
        ["plain"],
        [metrics.ACCURACY],
        ["mean"],
        params.accuracy_margin,
    )
    on_others = [
        replace(
            no_cost,
            system=f"{name}_selfexplain",
            rivals=[f"{name}_plain"],
            datasets=["mean"] if datasets == params.datasets else datasets,
            backbone=backbone_title(other.backbone),
        )
        for name, other in params.other_backbones.items()
        if (datasets := [dataset for dataset in params.datasets if name in params.backbones_on(dataset)])
    ]
    return [
        replace(no_cost, backbone=backbone_title(params.backbone)) if on_others else no_cost,
        *on_others,
        Claim(
            "LIL, with the paper's sign, passes our test of deleting its phrases",
            "LIL follows deletion",
            "lil_paper",
            [],
            [metrics.DELETION_SPEARMAN],
            audited,
        ),
        Claim(
            "LIL's phrases tell the label better than random ones",
            "LIL's phrases beat random",
            "fresh_lil_paper",
            ["fresh_random"],
            on_evidence,
            fresh,
        ),
        Claim(
            "GIL's concepts tell the label better than random words",
            "GIL's concepts beat random",
            "fresh_gil",
            ["fresh_random_for_gil"],
            on_evidence,
            fresh,
        ),
        Claim(
            "predicted deletion, our one-pass ranking, beats integrated gradients",
            "Predicted deletion wins",
            "predicted_deletion",
            ["integrated_gradients"],
            [metrics.COMPREHENSIVENESS],
            audited,
        ),
        Claim(
            "predicted deletion's phrases beat random ones",
            "Its phrases beat random",
            "fresh_predicted_deletion",
            ["fresh_random"],
            on_evidence,
            fresh,
        ),
    ]


def _accuracy(setup: SelfExplainSetup, dataset: str) -> Task:
    return _task(
        setup, "accuracy", "Classification", dataset, [metrics.ACCURACY], Systems(setup, dataset).classifiers()
    )


def _mean(setup: SelfExplainSetup, accuracies: Sequence[Task]) -> Task:
    """Each of its systems is built from those of that name on all the data sets."""
    entries = []
    for name in [*PAIR, *(f"{other}_{kind}" for other in setup.params.other_backbones for kind in PAIR)]:
        systems = [entry.system for task in accuracies if (entry := task.entry(name))]
        if len(systems) < len(accuracies):
            continue
        parts = {
            seed: {f"{system.dataset}_{part}": path for system in systems for part, path in system.parts[seed].items()}
            for seed in systems[0].parts
        }
        entries.append(Entry(replace(systems[0], dataset="mean", parts=parts)))
    settings = setup.settings("datasets")
    mean = Caption(f"Mean of {len(accuracies)}", "The mean of the data sets, each of which counts the same.")
    data = mean if accuracies[1:] else accuracies[0].data
    return Task(
        "accuracy",
        "Classification",
        "mean",
        [metrics.ACCURACY],
        entries,
        settings=settings,
        mean_of=accuracies,
        data=data,
    )


def _sufficiency(setup: SelfExplainSetup, dataset: str) -> Task:
    entries = Systems(setup, dataset).fresh_classifiers()
    return _task(setup, "sufficiency", "Labels from evidence alone", dataset, [metrics.ACCURACY_ON_EVIDENCE], entries)


def _audit(setup: SelfExplainSetup, dataset: str) -> Task:
    split, entries = setup.params.audit.split, Systems(setup, dataset).rankings()
    task = _task(setup, "audit", "Faithfulness of the rankings", dataset, metrics.AUDIT_METRICS, entries, split)
    return replace(task, settings={**task.settings, **setup.settings("audit.split", "audit.size", "audit.budgets")})


def _task(
    setup: SelfExplainSetup,
    name: str,
    title: str,
    dataset: str,
    measured: Sequence[Metric],
    entries: Sequence[Entry],
    split: str = "test",
) -> Task:
    label, source = split_name(dataset, split), f"{setup.folder}/{dataset}/texts/{split}.jsonl"
    settings = setup.settings("train_size") | setup.description(dataset)
    data = setup.caption(dataset).of_split(split)
    return Task(
        name, title, label, measured, entries, source, metrics.read_texts, settings, data=data, dev=split == "dev"
    )
