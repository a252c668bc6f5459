"""The rows of RCMD's table. Each is one encoder, under one way of scoring or aligning."""

from dataclasses import dataclass, replace
from typing import Any

from pellucid.experiments.rcmd.metrics import ALIGNMENT_F1, FILTERED_F1, SPEARMAN
from pellucid.experiments.rcmd.params import RCMDParams, Variant
from pellucid.pipeline.captions import backbone_title, describe_changes
from pellucid.pipeline.declarations import Metric, Parts, Rival, Role, System, minus, per_seed
from pellucid.pipeline.schema import Setup
from pellucid.rcmd.settings import Method

RCMDSetup = Setup[RCMDParams]

PLANS: dict[Method, tuple[Role, str, str, list[str]]] = {
    "mean_pooling": ("baseline", "mean pooling", "The cosine of the two mean vectors.", []),
    "rcmd": ("paper", "RCMD", "Each token moves to its nearest token of the other text.", []),
    "exact": ("ablation", "exact plan", "The optimal transport between the tokens.", []),
    "sinkhorn": ("ablation", "Sinkhorn plan", "Optimal transport with entropy.", ["transport.entropy"]),
    "unbalanced": ("ablation", "unbalanced plan", "Transport that may leave some mass unmoved.", ["transport"]),
}
"""Each transport plan's role, title and description, and the keys of params.yaml that it reads."""

CALLED = {
    "mean_pooling": "mean pooling",
    "rcmd": "untrained RCMD",
    "simcse_avg": "SimCSE-avg",
    "aligner": "the untrained aligner",
}
"""Each backbone has its own rivals, and they share a column."""

CHANGES = {
    "depths=[1.0]": "the last layer alone",
    "depths=[0.5]": "the middle layer alone",
    "centre=false": "not centred",
    "threshold=0": "no threshold",
    "sharing_threshold=null": "one to one",
}
"""What the title of an aligner's trial says of a changed setting."""

WORD_OVERLAP = System("word_overlap", "Word overlap", "The Jaccard index of the words.", "baseline")
BATCH_FORMS = [
    System("dense", "Dense", "Keeps every pair of tokens for the backward pass.", "baseline"),
    System("sparse", "Sparse", "Keeps only each token's nearest partner.", "paper"),
]


@dataclass(frozen=True)
class Encoder:
    setup: RCMDSetup
    backbone: str
    """One of `other_backbones`, or empty for the main one."""
    kind: str
    title: str
    trained_under: Method | None

    @property
    def name(self) -> str:
        return self.row(self.kind)

    @property
    def folder(self) -> str:
        """With a place for the `seed`, if it is trained."""
        folder = f"{self.setup.folder}/{self.name}"
        return f"{folder}/seed_{{seed}}" if self.trained_under else folder

    @property
    def parts(self) -> Parts:
        other = self.setup.params.other_backbones.get(self.backbone)
        seeds = self.setup.seeds if other is None or other.repeated else self.setup.seeds[:1]
        return per_seed(seeds, model=f"{self.folder}/model/pellucid.json") if self.trained_under else {None: {}}

    @property
    def backbone_title(self) -> str:
        """With its name in params.yaml, if two of the backbones are the same model."""
        params = self.setup.params
        titles = {
            name: backbone_title(group.backbone) for name, group in {"": params, **params.other_backbones}.items()
        }
        title = titles.pop(self.backbone)
        return f"{title}, {self.backbone}" if self.backbone and title in titles.values() else title

    def row(self, name: str) -> str:
        """Another backbone's name is put before those of its systems."""
        return f"{self.backbone}_{name}" if self.backbone else name

    def settings(self, *keys: str) -> dict[str, Any]:
        return self.setup.settings(*keys, variant=self.setup.params.other_backbones.get(self.backbone))

    def training_settings(self) -> dict[str, Any]:
        return self.settings(*Variant.model_fields, "devices", "data_seed") | {"trained_under": self.trained_under}

    def plans(self, *, every_plan: bool) -> list[Method]:
        """POT's plans are slow, and an encoder that was trained for mean pooling has no rows for them."""
        usual: list[Method] = [self.trained_under] if self.trained_under else ["mean_pooling", "rcmd"]
        return [*usual, "exact", "sinkhorn", "unbalanced"] if every_plan and "rcmd" in usual else usual

    def under(self, plan: Method) -> System:
        """Such as `rcmd`, `clrcmd`, `clrcmd_exact` or `bert_clrcmd`.

        Every system is compared with its backbone's baseline. CLRCMD is also compared with SimCSE-avg.
        """
        role, title, about, keys = PLANS[plan]
        system = self._system(plan, title, about, role, self.settings(*keys) | {"method": plan})
        rivals = self._minus(SPEARMAN, "mean_pooling") + self._minus(ALIGNMENT_F1, "rcmd")
        if plan == "mean_pooling" and not self.trained_under:
            rivals += self._minus(FILTERED_F1, "rcmd")
        if plan == self.trained_under:
            system = replace(system, name=self.name, title=self._title, about=f"{about} It is trained for that score.")
            if plan == "rcmd":
                rivals += self._minus(SPEARMAN, "simcse_avg") + self._minus(ALIGNMENT_F1, "simcse_avg")
                rivals += self._minus(FILTERED_F1, "simcse_avg")
        return replace(system, rivals=[rival for rival in rivals if rival.system != system.name])

    def aligner(self) -> System:
        """A trained encoder's aligner is compared with the untrained one, to show what training costs it."""
        about = "Pellucid's rule for linking chunks, which may leave one unmatched."
        rivals = self._minus(ALIGNMENT_F1, "rcmd", *(["aligner"] if self.trained_under else []))
        return replace(self._system("aligner", "aligner", about, "addition", self.settings("alignment")), rivals=rivals)

    def trial(self, name: str) -> System:
        params, about = self.setup.params, "The aligner, with that one change from its default."
        tried = params.alignment_trials[name].model_dump(mode="json")
        title = f"aligner: {describe_changes(tried, params.alignment.model_dump(mode='json'), CHANGES)}"
        system = self._system(f"aligner_{name}", title, about, "ablation", {"rcmd.alignment": tried})
        return replace(
            system,
            rivals=[Rival(self.aligner().name, ALIGNMENT_F1, "alignment_f1_minus_default", called="the default")],
        )

    def defining_settings(self) -> dict[str, Any]:
        if not self.trained_under:
            return self.settings("backbone", "model.max_tokens")
        params = self.setup.params
        data = self.settings("triplets") | self.setup.description(params.triplets) | {"dev_set": params.datasets[0]}
        return self.training_settings() | data

    @property
    def _title(self) -> str:
        return f"{self.title} ({self.backbone_title})"

    def _system(self, way: str, title: str, about: str, role: Role, settings: dict[str, Any]) -> System:
        name = f"{self.name}_{way}" if self.trained_under else self.row(way)
        return System(name, f"{self._title}, {title}", about, role, self.defining_settings() | settings, self.parts)

    def _minus(self, metric: Metric, *names: str) -> list[Rival]:
        return [
            replace(rival, system=self.row(rival.system), called=CALLED[rival.system])
            for rival in minus(metric, *names)
        ]


def encoders(setup: RCMDSetup) -> list[Encoder]:
    kinds: list[tuple[str, str, Method | None]] = [
        ("pretrained", "Untrained", None),
        ("simcse_avg", "SimCSE-avg", "mean_pooling"),
        ("clrcmd", "CLRCMD", "rcmd"),
    ]
    return [Encoder(setup, backbone, *kind) for backbone in ["", *setup.params.other_backbones] for kind in kinds]


def own_system(setup: RCMDSetup, name: str) -> System:
    described = setup.params.own_systems[name]
    rivals = minus(SPEARMAN, "word_overlap", "mean_pooling", "clrcmd")
    rivals += minus(ALIGNMENT_F1, "word_overlap", "rcmd", "aligner")
    clrcmd = next(encoder for encoder in encoders(setup) if encoder.name == "clrcmd")
    model = (clrcmd.defining_settings(), clrcmd.parts) if described.with_model else None
    return described.declare(name, setup.paper, rivals, model)
