"""The rows of the cloze table. Each data set and word type has its own, since each tunes its own re-rankers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pellucid.aoa.nbest import FEATURES, NGRAMS, PRETRAINED
from pellucid.experiments.aoa.datasets import ANONYMISED, OFFICIAL
from pellucid.experiments.aoa.metrics import ACCURACY
from pellucid.experiments.aoa.params import AoAParams
from pellucid.experiments.aoa.steps.lists import Combination
from pellucid.pipeline.captions import listed
from pellucid.pipeline.declarations import Built, Entry, Rival, Role, System, minus
from pellucid.pipeline.schema import Setup

AoASetup = Setup[AoAParams]

READER, AVERAGED = "reader", "reader_without_beta"
ALL_FEATURES = (*FEATURES, PRETRAINED)
RERANKERS: dict[str, tuple[Role, str, Combination]] = {
    "reader_global": ("ablation", "Re-ranked by the global model", Combination(FEATURES[:2])),
    "reader_global_local": ("ablation", "Re-ranked by the global and local models", Combination(FEATURES[:3])),
    "reranked": ("paper", "Re-ranked reader", Combination(FEATURES)),
    "reranked_by_logistic_regression": ("control", "Re-ranked without MIRA", Combination(FEATURES, logistic=True)),
    "ensemble_reranked": ("paper", "Re-ranked ensemble", Combination(FEATURES, ensemble=True)),
    "reranked_with_pretrained": ("addition", "Re-ranked with a pretrained model", Combination(ALL_FEATURES)),
    "ensemble_reranked_with_pretrained": (
        "addition",
        "Ensemble, re-ranked with a pretrained model",
        Combination(ALL_FEATURES, ensemble=True),
    ),
}
NGRAM_TEXTS = dict(
    zip(NGRAMS, ["the training books", "the question's document", "the books' word classes"], strict=True)
)


def reader_settings(setup: AoASetup, reader: str) -> dict[str, Any]:
    settings = setup.settings("model", "training", "devices")
    if reader == AVERAGED:
        settings["aoa.model"]["query_weights"] = "average"
    return settings


def ensemble_seeds(setup: AoASetup, seed: int) -> list[int]:
    """Under the first seed, the other readers have `aoa.extra_seeds`. Under seed 14, 101 becomes 14101, and so on.

    Ensembles that shared their readers would hide how much an ensemble varies.
    """
    offset = 0 if seed == setup.shared.seed else 1000 * seed
    others = (extra for extra in setup.params.extra_seeds if extra != setup.shared.seed)
    return list(dict.fromkeys([seed, *((offset + extra) % 2**32 for extra in others)]))


@dataclass(frozen=True)
class Systems:
    setup: AoASetup
    dataset: str
    word_type: str

    @property
    def label(self) -> str:
        return f"{self.dataset}/{self.word_type}"

    @property
    def folder(self) -> str:
        return f"{self.setup.folder}/{self.label}"

    @property
    def splits(self) -> list[str]:
        return list(dict.fromkeys([self.setup.params.split, "dev"]))

    @property
    def has_pretrained(self) -> bool:
        return self.dataset not in ANONYMISED

    @property
    def has_ensemble(self) -> bool:
        return len(ensemble_seeds(self.setup, self.setup.shared.seed)) > 1

    def data_settings(self) -> dict[str, Any]:
        built = [] if self.dataset in OFFICIAL else ["questions", "shared_context", "parser"]
        keys = [*built, "train_size", "dev_size", "test_size"]
        return self.setup.settings(*keys) | self.setup.description(self.dataset)

    def reader_file(self, reader: str, seed: int | str) -> str:
        taught = "all_types" if self.setup.params.joint_training else self.word_type
        return f"{self.setup.folder}/{self.dataset}/readers/{taught}/{reader}/seed_{seed}/pellucid.json"

    def score_files(self, source: str, split: str) -> list[str]:
        """Each shard's scores of the candidates, from `ngrams`, `pretrained` or such as `reader/seed_13`."""
        return [f"{self.folder}/scores/{source}/{split}.{shard}.jsonl" for shard in range(self.setup.shared.shards)]

    def combinations(self) -> dict[str, Combination]:
        return {
            name: combination
            for name, (_, _, combination) in RERANKERS.items()
            if (self.has_ensemble or not combination.ensemble)
            and (self.has_pretrained or PRETRAINED not in combination.features)
        }

    def entries(self, split: str) -> list[Entry]:
        file = f"{self.folder}/seed_{{seed}}/predictions.{split}.jsonl"
        return [
            *(Entry(system, f"{self.folder}/baselines.{split}.jsonl") for system in self._baselines()),
            *(Entry(system, file) for system in self._readers()),
            *self._own_entries(split),
        ]

    def reranker(self, name: str) -> System:
        role, title, combination = RERANKERS[name]
        scorers = listed([feature.replace("_", "-") for feature in combination.features])
        scorers = scorers.replace("reader", "ensemble") if combination.ensemble else scorers
        tuning = "logistic regression" if combination.logistic else "MIRA"
        about = f"A sum of the {scorers} scores chooses the answer. Its weights are tuned on dev, by {tuning}."
        system = self._with_readers(name, role, title, about, READER, combination.ensemble)
        settings, shared = self._features(combination.features)
        if PRETRAINED not in combination.features:  # With that feature, every candidate is re-ranked
            settings |= self.setup.settings("n_best")
        if not combination.logistic:
            settings |= self.setup.settings("mira")
        parts = {
            seed: {**parts, **shared, "weights": f"{self.folder}/seed_{seed}/weights.json"}
            for seed, parts in system.parts.items()
        }
        also = {"reranked": ["best_ngram"], "reranked_with_pretrained": ["pretrained_alone"]}.get(name, [])
        described = {**system.settings, **settings, "features": ", ".join(combination.features)}
        return replace(system, settings=described, parts=parts, rivals=minus(ACCURACY, READER, *also))

    def _baselines(self) -> Iterator[System]:
        def alone(name: str, title: str, about: str, features: Sequence[str]) -> System:
            settings, parts = self._features(features)
            return System(name, title, about, "baseline", settings, {None: parts}, dataset=self.label)

        yield alone(
            "most_frequent_candidate", "Most frequent candidate", "The one that the document mentions most.", []
        )
        for name, text in NGRAM_TEXTS.items():
            title = f"{name.replace('_', '-').capitalize()} n-gram model"
            yield alone(f"{name}_ngram", title, f"The likeliest filling, under an n-gram model of {text}.", [name])
        yield alone("best_ngram", "Best n-gram model", "Whichever of the three is best on dev.", NGRAMS)
        if self.has_pretrained:
            about = "A masked language model, which may have seen the books."
            yield alone("pretrained_alone", "Pretrained model alone", about, [PRETRAINED])

    def _readers(self) -> Iterator[System]:
        about = "The reader, with a plain average over the query's words in place of the second attention."
        yield self._with_readers(AVERAGED, "ablation", "Reader without β", about, AVERAGED)
        reader = self._with_readers(READER, "paper", "Reader", "Attention over attention, summed by word.", READER)
        yield replace(reader, rivals=[Rival("most_frequent_candidate", ACCURACY, "accuracy_minus_most_frequent")])
        if self.has_ensemble:
            about = "The mean of several readers' probabilities."
            yield self._with_readers("ensemble", "paper", "Ensemble", about, READER, ensemble=True)
        yield from map(self.reranker, self.combinations())
        about = "Right whenever the answer is among the reader's N best, which is the most that re-ranking them can do."
        oracle = self._with_readers("n_best_oracle", "control", "N-best oracle", about, READER)
        yield replace(oracle, settings={**oracle.settings, **self.setup.settings("n_best")}, rivals=[])

    def _own_entries(self, split: str) -> Iterator[Entry]:
        """The model that a function is given is the saved one, which is the first seed's."""
        saved, seed = self.reranker("ensemble_reranked" if self.has_ensemble else "reranked"), self.setup.shared.seed
        model: Built = saved.settings, {seed: saved.parts[seed]}
        rivals = [Rival("most_frequent_candidate", ACCURACY, "accuracy_minus_most_frequent"), *minus(ACCURACY, READER)]
        for name, function in self.setup.params.own_systems.items():
            system = function.declare(
                name, self.setup.paper, rivals, model if function.with_model else None, self.label
            )
            yield Entry(system, f"{self.folder}/own_systems/{name}/predictions.{split}.jsonl")

    def _with_readers(
        self, name: str, role: Role, title: str, about: str, reader: str, ensemble: bool = False
    ) -> System:
        settings = reader_settings(self.setup, reader) | self.setup.settings("joint_training")
        if self.setup.params.joint_training:  # It learns from the questions of them all
            settings |= self.setup.settings("word_types")
        settings |= self.setup.settings("extra_seeds") if ensemble else {}
        parts: dict[int | None, dict[str, str]] = {}
        for seed in self.setup.seeds:
            parts[seed] = {}
            for place, member in enumerate(ensemble_seeds(self.setup, seed) if ensemble else [seed]):
                parts[seed][f"reader_{place + 1}" if place else "model"] = self.reader_file(reader, member)
                parts[seed] |= self._scores(f"{reader}/seed_{member}")
        return System(name, title, about, role, settings, parts, minus(ACCURACY, READER), self.label)

    def _features(self, features: Sequence[str]) -> tuple[dict[str, Any], dict[str, str]]:
        """The settings and parts behind the features that need no training."""
        keys: list[str] = []
        parts: dict[str, str] = {}
        if set(features) & set(NGRAMS):
            keys += ["language_models.order"]
            parts |= self._scores("ngrams")
        if "word_class" in features:
            keys += ["word_classes"]
        if {"global", "word_class"} & set(features):
            keys += ["language_models.estimator"]
            parts["language_models"] = f"{self.setup.folder}/{self.dataset}/language_models/pellucid.json"
        if PRETRAINED in features:
            keys += ["pretrained"]
            parts |= self._scores(PRETRAINED)
        return self.setup.settings(*keys), parts

    def _scores(self, source: str) -> dict[str, str]:
        return {path: path for split in self.splits for path in self.score_files(source, split)}


def all_systems(setup: AoASetup) -> list[Systems]:
    params = setup.params
    return [Systems(setup, dataset, word_type) for dataset in params.datasets for word_type in params.types_of(dataset)]
