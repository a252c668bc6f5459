"""The rows of SelfExplain's table. Each data set has its own, since each trains its own classifiers."""

from dataclasses import dataclass, replace
from typing import Any

from pellucid.experiments.selfexplain.metrics import ACCURACY, ACCURACY_ON_EVIDENCE, COMPREHENSIVENESS
from pellucid.experiments.selfexplain.params import DeletionHeadParams, OtherBackbone, SelfExplainParams
from pellucid.pipeline.captions import backbone_title, describe_changes
from pellucid.pipeline.declarations import Entry, Parts, Rival, Role, System, minus, per_seed
from pellucid.pipeline.schema import Setup
from pellucid.pipeline.statistics import PERCENT_OF
from pellucid.selfexplain.settings import Evidence

SelfExplainSetup = Setup[SelfExplainParams]

RETRIEVALS: dict[str, tuple[Role, str]] = {
    "words": ("addition", "the mean of the text's tokens"),
    "gil": ("paper", "the sentence token"),
}
RANKINGS: dict[str, tuple[Role, str, str]] = {
    "random": ("baseline", "Random", "The phrases in a random order."),
    "lil_paper": ("paper", "LIL, as written", "The local layer's relevance, as the paper defines it."),
    "lil": ("ablation", "LIL, sign flipped", "The negative of that relevance, as in the authors' code."),
    "integrated_gradients": ("baseline", "Integrated gradients", "Captum's attributions, summed over each phrase."),
    "predicted_deletion": ("addition", "Predicted deletion", "A small head predicts what deleting each phrase does."),
    "verified_deletion": ("addition", "Verified deletion", "The head's strongest phrases are then really deleted."),
    "exhaustive_deletion": ("control", "Exhaustive deletion", "Every phrase is really deleted, at a pass each."),
}
EVIDENCE: dict[Evidence, tuple[Role, str, Evidence | None]] = {
    "random": ("control", "random phrases", None),
    "lil_paper": ("paper", "LIL's phrases, as written", "random"),
    "lil": ("ablation", "LIL's phrases, sign flipped", "random"),
    "predicted_deletion": ("addition", "predicted deletion's phrases", "random"),
    "random_for_gil": ("control", "as many random words as GIL's concepts have", None),
    "gil": ("paper", "GIL's concepts", "random_for_gil"),
    "random_for_lil_and_gil": ("control", "as many random words as LIL and GIL have", None),
    "lil_and_gil": ("ablation", "LIL's flipped phrases and GIL's concepts", "random_for_lil_and_gil"),
}
"""What each fresh classifier sees, and the random control of the same length that it is compared with."""
ABLATED_EVIDENCE = ("lil", "lil_and_gil", "random_for_lil_and_gil")
"""The ablations among them, and the control that only an ablation has."""

CHANGES = {
    "model.alpha=0": "without GIL's loss",
    "model.beta=0": "without LIL's loss",
    "model.neighbours": "K = {}",
    "concepts.vectors=input": "concepts from the input embeddings",
}
"""What an ablation's title says of a changed setting."""


def plain_settings(setup: SelfExplainSetup, training: str = "training", system: str = "plain") -> dict[str, Any]:
    keys = "backbone", "model.max_tokens", "model.dropout", "model.layer_rate_factor", training, "devices"
    return setup.settings(*keys, variant=setup.params.variant(system))


def store_settings(setup: SelfExplainSetup, system: str) -> dict[str, Any]:
    return setup.settings("backbone", "concepts", "model.max_tokens", variant=setup.params.variant(system))


def training_settings(setup: SelfExplainSetup, system: str) -> dict[str, Any]:
    variant = setup.params.variant(system)
    return setup.settings("backbone", "model", "training", "parser", "devices", variant=variant)


def head_settings(setup: SelfExplainSetup) -> dict[str, Any]:
    return setup.settings(*(f"deletion_head.{key}" for key in DeletionHeadParams.model_fields), "devices", "data_seed")


def evidence_seed(setup: SelfExplainSetup, seed: int) -> int:
    """Under `selfexplain.extra_seeds`, the evidence is always that of the first seed's classifier."""
    return seed if seed in setup.seeds else setup.shared.seed


@dataclass(frozen=True)
class Systems:
    setup: SelfExplainSetup
    dataset: str

    @property
    def folder(self) -> str:
        return f"{self.setup.folder}/{self.dataset}"

    def classifiers(self) -> list[Entry]:
        baselines = f"{self.folder}/baselines.jsonl"
        majority = self._system("majority_label", "baseline", "Majority label", "Always the commonest label.")
        words = self._system("bag_of_words", "baseline", "Bag of words", "Logistic regression on TF-IDF.")
        trained = [self._plain("plain"), *map(self._with_layers, self._layered())]
        for name, other in self.setup.params.backbones_on(self.dataset).items():
            plain, layered = self._plain(f"{name}_plain"), self._with_layers(f"{name}_selfexplain")
            rivals = [replace(rival, system=plain.name, called="plain encoder") for rival in layered.rivals]
            pair = plain, replace(layered, rivals=rivals)
            trained += [replace(system, title=f"{system.title} ({backbone_title(other.backbone)})") for system in pair]
        entries = [Entry(system, self._predictions(system.name), "label") for system in trained]
        return [Entry(majority, baselines), Entry(words, baselines), *entries]

    def retrievals(self) -> list[Entry]:
        entries = []
        for classifier in map(self._with_layers, self._layered()):
            explaining = {seed: parts for seed, parts in classifier.parts.items() if seed in self.setup.seeds}
            for retrieval, (role, query) in RETRIEVALS.items():
                system = self._system(
                    f"{classifier.name}_by_{retrieval}",
                    role,
                    f"{classifier.title}, retrieving by {retrieval.replace('gil', 'GIL')}",
                    f"The training phrases that are nearest to {query}.",
                    settings={**classifier.settings, "retrieval": retrieval},
                    parts=explaining,
                )
                entries.append(Entry(system, self._predictions(classifier.name), retrieval))
        return entries

    def rankings(self) -> list[Entry]:
        """Every ranking is tested on SelfExplain's classifier, so each has that classifier's settings and seeds."""
        extra_keys = {
            "integrated_gradients": ["audit.gradient_steps", "audit.gradient_blank"],
            "verified_deletion": ["audit.verify"],
        }
        rivals = minus(COMPREHENSIVENESS, "integrated_gradients")
        rivals += [Rival("exhaustive_deletion", COMPREHENSIVENESS, "percent_of_exhaustive", PERCENT_OF)]
        entries = []
        for name, (role, title, about) in RANKINGS.items():
            with_head = name in ("predicted_deletion", "verified_deletion")
            settings, parts = self._explained(with_head)
            settings |= self.setup.settings(*extra_keys.get(name, []))
            system = self._system(
                name, role, title, about, settings=settings, parts=parts, rivals=rivals if with_head else []
            )
            entries.append(Entry(system, f"{self.folder}/seed_{{seed}}/audit.jsonl"))
        rivals = [*minus(COMPREHENSIVENESS, "random", "predicted_deletion"), *rivals]
        for name, described in self.setup.params.own_systems.items():
            system = described.declare(
                name, self.setup.paper, rivals, self._explained(described.with_model), self.dataset
            )
            file = f"{self.folder}/own_systems/{name}/seed_{{seed}}/audit.jsonl"
            entries.append(Entry(system, file))
        return entries

    def fresh_classifiers(self) -> list[Entry]:
        entries = []
        for evidence, (role, seen, control) in EVIDENCE.items():
            name, file = f"fresh_{evidence}", self._predictions(f"fresh_{evidence}")
            settings, explainer = self._explained(with_head=evidence == "predicted_deletion")
            settings |= plain_settings(self.setup, "sufficiency.training") | self.setup.settings("sufficiency.budget")
            parts: Parts = {
                seed: {f"explainer_{part}": path for part, path in explainer[evidence_seed(self.setup, seed)].items()}
                | {"model": file.format(seed=seed)}
                for seed in self._seeds(name)
            }
            rivals = [
                Rival(f"fresh_{control}", ACCURACY_ON_EVIDENCE, "accuracy_on_evidence_minus_random", called="random")
            ]
            about = f"A new plain encoder that sees only {seen}."
            system = self._system(
                name,
                role,
                seen[0].upper() + seen[1:],
                about,
                settings=settings,
                parts=parts,
                rivals=rivals if control else [],
            )
            entries.append(Entry(system, file, "label"))
        return entries

    def _layered(self) -> list[str]:
        """The systems with SelfExplain's layers that are trained on this data set."""
        params = self.setup.params
        return ["selfexplain", *(params.ablations if self.dataset in params.ablated else [])]

    def _plain(self, name: str) -> System:
        settings, parts = (
            plain_settings(self.setup, system=name),
            per_seed(self._seeds(name), model=self._predictions(name)),
        )
        about = "The same encoder, without the explaining layers."
        return self._system(name, "baseline", "Plain encoder", about, settings=settings, parts=parts)

    def _with_layers(self, name: str) -> System:
        settings = training_settings(self.setup, name) | store_settings(self.setup, name)
        shards = range(self.setup.shared.shards)
        parts = per_seed(
            self._seeds(name),
            **{f"parse_{shard}": f"{self.folder}/parsed_shards/{shard}/train.jsonl" for shard in shards},
            concepts=f"{self.folder}/systems/{self.setup.params.store_owner(name)}/concepts/pellucid.json",
            model=f"{self.folder}/systems/{name}/seed_{{seed}}/model/pellucid.json",
        )
        about = "An encoder that is trained with the local layer (LIL) and the global layer (GIL)."
        system = self._system(
            name, "paper", "SelfExplain", about, settings=settings, parts=parts, rivals=minus(ACCURACY, "plain")
        )
        params = self.setup.params
        if name not in params.ablations:
            return system
        changes = describe_changes(params.ablations[name].model_dump(), params.model_dump(), CHANGES)
        about = "An ablation, which differs from SelfExplain in that alone."
        return replace(system, title=f"SelfExplain, {changes}", about=about, role="ablation")

    def _explained(self, with_head: bool) -> tuple[dict[str, Any], Parts]:
        """The settings and parts of the classifier whose evidence is tested."""
        classifier = self._with_layers("selfexplain")
        parts: dict[int | None, dict[str, str]] = {seed: dict(classifier.parts[seed]) for seed in self.setup.seeds}
        if not with_head:
            return dict(classifier.settings), parts
        for seed, named in parts.items():
            named |= {"classifier": named["model"], "model": f"{self.folder}/seed_{seed}/model/pellucid.json"}
        return {**classifier.settings, **head_settings(self.setup)}, parts

    def _seeds(self, name: str) -> list[int]:
        """No claim rests on an ablation, so the top-level `extra_seeds` do not repeat it."""
        if isinstance(other := self.setup.params.variant(name), OtherBackbone) and not other.repeated:
            return self.setup.seeds[:1]
        once = name in self.setup.params.ablations or name.removeprefix("fresh_") in ABLATED_EVIDENCE
        seeds = self.setup.seeds[:1] if once else self.setup.seeds
        return list(dict.fromkeys([*seeds, *self.setup.params.extra_seeds]))

    def _predictions(self, name: str) -> str:
        return f"{self.folder}/systems/{name}/seed_{{seed}}/predictions.jsonl"

    def _system(self, name: str, role: Role, title: str, about: str, **rest: Any) -> System:
        return System(name, title, about, role, dataset=self.dataset, **rest)
