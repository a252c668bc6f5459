"""The tasks and claims of the Attention-over-Attention reader."""

from collections.abc import Iterator
from dataclasses import replace

from pellucid.experiments.aoa import metrics
from pellucid.experiments.aoa.systems import AVERAGED, READER, AoASetup, Systems, all_systems
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.declarations import Claim, Entry, Experiment, Task, split_name


def declare(setup: AoASetup) -> Experiment:
    cloze_sets = all_systems(setup)
    tested = [systems.label for systems in cloze_sets if setup.params.split == "test"]

    def claim(text: str, label: str, system: str, *rivals: str) -> Claim:
        return Claim(text, label, system, rivals, [metrics.ACCURACY], tested)

    claims = [
        claim(
            "the reader beats the most frequent candidate",
            "The reader beats frequency",
            READER,
            "most_frequent_candidate",
        ),
        claim("the second attention beats a plain average", "The second attention helps", READER, AVERAGED),
        claim("re-ranking helps", "Re-ranking helps", "reranked", READER),
        claim("an ensemble helps", "An ensemble helps", "ensemble", READER),
        claim(
            "re-ranking with a pretrained model beats both the reader and that model alone",
            "Pretrained re-ranking helps",
            "reranked_with_pretrained",
            READER,
            "pretrained_alone",
        ),
    ]
    if setup.params.model.query_weights == "average":  # Neither reader then has the second attention
        claims = [replace(claim, datasets=[]) if AVERAGED in claim.rivals else claim for claim in claims]
    products = [
        *(f"{systems.folder}/model/pellucid.json" for systems in cloze_sets),
        f"{setup.folder}/local_costs.json",
    ]
    return Experiment(setup.paper, [task for systems in cloze_sets for task in _tasks(systems)], claims, products)


def _tasks(systems: Systems) -> Iterator[Task]:
    settings, questions = systems.data_settings(), f"{systems.folder}/questions"
    data = _caption(systems)
    for split in systems.splits:
        label, entries, source = split_name(systems.label, split), systems.entries(split), f"{questions}/{split}.txt"
        yield Task(
            "cloze",
            "Filling the blank",
            label,
            [metrics.ACCURACY],
            entries,
            source,
            metrics.read_items,
            settings,
            data=data.of_split(split),
            dev=split == "dev",
        )
    file = f"{systems.folder}/seed_{{seed}}/weights.jsonl"
    yield Task(
        "weights",
        "The re-rankers' weights",
        f"{systems.label}_weights_dev",
        metrics.WEIGHTS,
        [Entry(systems.reranker(name), file) for name in systems.combinations()],
        f"{questions}/dev.txt",
        metrics.read_items,
        per_item=False,
        data=data.of_split("dev"),
        dev=True,
    )


def _caption(systems: Systems) -> Caption:
    """The word type is enough of a title, where there is one data set."""
    (title, about), words = systems.setup.caption(systems.dataset), systems.word_type.replace("_", " ")
    alone = len(systems.setup.params.datasets) == 1
    return Caption(words.capitalize() if alone else f"{title}, {words}", f"{title}: {about[:1].lower()}{about[1:]}")
