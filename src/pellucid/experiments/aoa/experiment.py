"""The tasks and claims of the Attention-over-Attention reader."""

from collections.abc import Iterator

from pellucid.experiments.aoa import metrics
from pellucid.experiments.aoa.systems import AVERAGED, READER, AoASetup, Systems, all_systems
from pellucid.pipeline.claims import Claim
from pellucid.pipeline.declarations import Entry, Experiment, Task, split_name


def declare(setup: AoASetup) -> Experiment:
    cloze_sets = all_systems(setup)
    tested, lead = [systems.label for systems in cloze_sets if setup.params.split == "test"], "accuracy_minus_reader"
    claims = [
        Claim(
            "The reader beats the most frequent candidate",
            [READER],
            "accuracy_minus_most_frequent",
            tested,
            published=_on_cbt((77.8, 29.9), (72.2, 27.3), ", on dev"),
        ),
        Claim("The second attention beats a plain average", [AVERAGED], lead, tested, -1),
        Claim("Re-ranking helps", ["reranked"], lead, tested, published=_on_cbt((74.0, 72.0), (73.1, 69.4))),
        Claim("An ensemble helps", ["ensemble"], lead, tested, published=_on_cbt((74.5, 72.0), (70.8, 69.4))),
    ]
    products = [
        *(f"{systems.folder}/model/pellucid.json" for systems in cloze_sets),
        f"{setup.folder}/local_costs.json",
    ]
    return Experiment(setup.paper, [task for systems in cloze_sets for task in _tasks(systems)], claims, products)


def _tasks(systems: Systems) -> Iterator[Task]:
    settings, questions = systems.data_settings(), f"{systems.folder}/questions"
    for split in systems.splits:
        label, entries, source = split_name(systems.label, split), systems.entries(split), f"{questions}/{split}.txt"
        yield Task(
            "cloze", "Filling the blank", label, [metrics.ACCURACY], entries, source, metrics.read_items, settings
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
    )


def _on_cbt(named_entities: tuple[float, float], common_nouns: tuple[float, float], split: str = "") -> dict[str, str]:
    pairs = {"named_entities": named_entities, "common_nouns": common_nouns}
    return {
        f"{dataset}/{word_type}": f"{a - b:+.1f} ({a} against {b}{split})"
        for dataset in ("cbt", "cbt_rebuilt")
        for word_type, (a, b) in pairs.items()
    }
