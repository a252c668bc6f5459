"""RCMD's tasks and claims."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pellucid.experiments.rcmd import metrics
from pellucid.experiments.rcmd.systems import BATCH_FORMS, WORD_OVERLAP, Encoder, RCMDSetup, encoders, own_system
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.declarations import Claim, Entry, Experiment, Task, split_name


def declare(setup: RCMDSetup) -> Experiment:
    params = setup.params
    similarity = [_similarity(setup, dataset, "test") for dataset in params.datasets]
    unseen = [_without_dev_pairs(setup, task) for task in similarity]
    if len(similarity) > 1:
        entries = [Entry(entry.system) for entry in similarity[-1].entries]
        data = Caption(f"Mean of {len(similarity)}", "The mean of the similarity sets, each of which counts the same.")
        similarity.append(
            Task("similarity", "Similarity", "mean", [metrics.SPEARMAN], entries, mean_of=[*similarity], data=data)
        )
    tasks = [
        *similarity,
        *unseen,
        *(_alignment(setup, dataset, "test") for dataset in params.alignment_datasets),
        _similarity(setup, params.datasets[0], "dev"),
        *(_alignment(setup, dataset, "dev") for dataset in params.alignment_datasets),
        Task(
            "memory",
            "Memory of a batch's similarities",
            "batch_similarity",
            [metrics.megabytes(size) for size in sorted(set(params.costs.batch_sizes))],
            [Entry(form, f"{setup.folder}/costs.jsonl") for form in BATCH_FORMS],
            settings=setup.settings("costs.tokens", "costs.hidden_size"),
            data=Caption("Random vectors", "Each sentence of a batch meets twice as many."),
        ),
    ]

    trained = [encoder.name for encoder in encoders(setup) if encoder.trained_under]
    models = [f"{setup.folder}/{name}/model/pellucid.json" for name in trained]
    return Experiment(setup.paper, tasks, list(_claims(setup, overall=similarity[-1].dataset)), models)


def _claims(setup: RCMDSetup, overall: str) -> Iterator[Claim]:
    """Each is judged apart for every backbone. `overall` is the mean, or the only similarity set.

    The paper scores alignment without the weak gold links, so its claims are judged that way too.
    """
    aligned = setup.params.alignment_datasets
    similarity, filtered, unfiltered = (
        ([metrics.SPEARMAN], [overall]),
        ([metrics.FILTERED_F1], aligned),
        ([metrics.ALIGNMENT_F1], aligned),
    )
    for text, label, system, rival, (measured, datasets) in [
        ("CLRCMD scores similarity better than SimCSE", "Similarity beats SimCSE", "clrcmd", "simcse_avg", similarity),
        ("CLRCMD aligns chunks better than SimCSE", "Alignment beats SimCSE", "clrcmd", "simcse_avg", filtered),
        ("untrained RCMD aligns better than pooling", "RCMD beats pooling", "rcmd", "mean_pooling", filtered),
        ("our rule for linking chunks beats the paper's", "Our aligner wins", "aligner", "rcmd", unfiltered),
    ]:
        for encoder in (encoder for encoder in encoders(setup) if encoder.kind == "clrcmd"):
            row, rivals = encoder.row(system), [encoder.row(rival)]
            yield Claim(text, label, row, rivals, measured, datasets, backbone=encoder.backbone_title)


def _similarity(setup: RCMDSetup, dataset: str, split: str) -> Task:
    entries = []
    if split == "test":
        entries.append(Entry(WORD_OVERLAP, f"{setup.folder}/word_overlap/similarities.jsonl", dataset))
    for encoder in _scored(setup, split):
        file = f"{encoder.folder}/similarities.{split}.jsonl"
        plans = encoder.plans(every_plan=dataset == setup.params.datasets[0])
        entries += [Entry(encoder.under(plan), file, f"{dataset}/{plan}") for plan in plans]
    entries += _own_entries(setup, "scorer", dataset, split)
    label, source = split_name(dataset, split), f"{setup.folder}/pairs/{dataset}/{split}.jsonl"
    settings, data = setup.description(dataset), setup.caption(dataset).of_split(split)
    return Task(
        "similarity",
        "Similarity",
        label,
        [metrics.SPEARMAN],
        entries,
        source,
        metrics.read_pairs,
        settings,
        data=data,
        dev=split == "dev",
    )


def _without_dev_pairs(setup: RCMDSetup, task: Task) -> Task:
    """The dev pairs choose the checkpoints, and STS-B drew its own from the years' test sets."""
    dev = Path(f"{setup.folder}/pairs/{setup.params.datasets[0]}/dev.jsonl")
    return replace(
        task,
        dataset=f"{task.dataset}/{metrics.UNSEEN}",
        subset=metrics.UNSEEN,
        read=partial(metrics.read_pairs_beside, dev),
        data=Caption(f"{task.data.title}, unseen pairs", "Without the pairs that also chose the checkpoints."),
    )


def _alignment(setup: RCMDSetup, dataset: str, split: str) -> Task:
    entries, measured = [], [metrics.ALIGNMENT_F1]
    if split == "test":
        entries.append(Entry(WORD_OVERLAP, f"{setup.folder}/word_overlap/links.jsonl", dataset))
        measured.append(metrics.FILTERED_F1)
    for encoder in _scored(setup, split):
        file = f"{encoder.folder}/links.{split}.jsonl"
        entries += [Entry(encoder.under(plan), file, f"{dataset}/{plan}") for plan in encoder.plans(every_plan=True)]
        entries.append(Entry(encoder.aligner(), file, f"{dataset}/aligner"))
        trials = setup.params.alignment_trials if split == "dev" else {}
        entries += [Entry(encoder.trial(name), file, f"{dataset}/aligner_{name}") for name in trials]
    entries += _own_entries(setup, "aligner", dataset, split)
    label, source = split_name(dataset, split), f"{setup.folder}/chunks/{dataset}/{split}.jsonl"
    data = setup.caption(dataset).of_split(split)
    return Task(
        "alignment",
        "Alignment of chunks",
        label,
        measured,
        entries,
        source,
        metrics.read_chunks,
        data=data,
        dev=split == "dev",
    )


def _scored(setup: RCMDSetup, split: str) -> list[Encoder]:
    """Dev data is for choosing the plan and the aligner's settings, for which two encoders are enough."""
    return [encoder for encoder in encoders(setup) if split == "test" or encoder.name in ("pretrained", "clrcmd")]


def _own_entries(setup: RCMDSetup, kind: str, dataset: str, split: str) -> Iterator[Entry]:
    for name, described in setup.params.own_systems.items():
        if described.kind == kind:
            file = f"{described.folder(setup.folder, name)}/predictions.{split}.jsonl"
            yield Entry(own_system(setup, name), file, dataset)
