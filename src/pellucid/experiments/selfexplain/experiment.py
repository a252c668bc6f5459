"""SelfExplain's tasks and claims."""

from collections.abc import Sequence
from dataclasses import replace

from pellucid.experiments.selfexplain import metrics
from pellucid.experiments.selfexplain.systems import SelfExplainSetup, Systems
from pellucid.pipeline.claims import Claim
from pellucid.pipeline.declarations import Entry, Experiment, Metric, Task, split_name

ACCURACY_MARGIN = 0.5
"""In points. A classifier that is sure to be less than this far behind costs no accuracy."""


def declare(setup: SelfExplainSetup) -> Experiment:
    params = setup.params
    accuracies = [_accuracy(setup, dataset) for dataset in params.datasets]
    concepts = [
        _task(setup, "concepts", "Retrieved concepts", name, metrics.CONCEPT_METRICS, Systems(setup, name).retrievals())
        for name in params.datasets
    ]
    sufficiency = [_sufficiency(setup, params.datasets[0])] if params.sufficiency.enabled else []
    audits = [_audit(setup, dataset) for dataset in params.audited]

    audited = params.audited if params.audit.split == "test" else []
    fresh, lead = [task.dataset for task in sufficiency], "accuracy_on_evidence_minus_random"
    claims = [
        Claim(
            "The explaining layers cost no accuracy",
            ["selfexplain"],
            "accuracy_minus_plain",
            ["mean"],
            margin=ACCURACY_MARGIN,
        ),
        Claim(
            "LIL's relevance, as written, ranks phrases by their effect", ["lil_paper"], "deletion_spearman", audited
        ),
        Claim("LIL's phrases tell the label better than random ones", ["fresh_lil"], lead, fresh),
        Claim("So do GIL's concepts", ["fresh_gil"], lead, fresh),
    ]
    models = [f"{setup.folder}/{dataset}/model/pellucid.json" for dataset in params.datasets]
    return Experiment(
        setup.paper, [*accuracies, _mean(setup, accuracies), *concepts, *sufficiency, *audits], claims, models
    )


def _accuracy(setup: SelfExplainSetup, dataset: str) -> Task:
    return _task(
        setup, "accuracy", "Classification", dataset, [metrics.ACCURACY], Systems(setup, dataset).classifiers()
    )


def _mean(setup: SelfExplainSetup, accuracies: Sequence[Task]) -> Task:
    """Each of its two systems is built from those of that name on all the data sets."""
    entries = []
    for name in ("plain", "selfexplain"):
        systems = [entry.system for task in accuracies if (entry := task.entry(name))]
        parts = {
            seed: {f"{system.dataset}_{part}": path for system in systems for part, path in system.parts[seed].items()}
            for seed in systems[0].parts
        }
        entries.append(Entry(replace(systems[0], dataset="mean", parts=parts)))
    settings = setup.settings("datasets")
    return Task(
        "accuracy", "Classification", "mean", [metrics.ACCURACY], entries, settings=settings, mean_of=accuracies
    )


def _sufficiency(setup: SelfExplainSetup, dataset: str) -> Task:
    entries = Systems(setup, dataset).fresh_classifiers()
    return _task(setup, "sufficiency", "Labels from evidence alone", dataset, [metrics.ACCURACY_ON_EVIDENCE], entries)


def _audit(setup: SelfExplainSetup, dataset: str) -> Task:
    split, entries = setup.params.audit.split, Systems(setup, dataset).rankings()
    task = _task(setup, "audit", "Rankings of phrases", dataset, metrics.AUDIT_METRICS, entries, split)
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
    return Task(name, title, label, measured, entries, source, metrics.read_texts, settings)
