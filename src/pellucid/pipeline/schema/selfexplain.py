"""The `selfexplain` group of params.yaml, and the systems that it describes."""

from typing import Annotated, Any, get_args

from pydantic import ValidationInfo, field_validator

from pellucid.pipeline.datasets import ClassificationDataset
from pellucid.pipeline.own_data import OwnData
from pellucid.pipeline.schema.fields import Choices, ModelName, Named, Seed, fill_in, one_of, validated
from pellucid.selfexplain.settings import (
    AuditSettings,
    Budget,
    ConceptSettings,
    DeletionHeadSettings,
    Evidence,
    Ranking,
    SelfExplainSettings,
)
from pellucid.training.settings import Count, Settings, TrainingSettings

Dataset = Annotated[str, one_of(ClassificationDataset)]

FRESH_SYSTEMS = [f"fresh_{evidence}" for evidence in get_args(Evidence)]
_TAKEN = {
    *("majority_label", "bag_of_words", "plain", "selfexplain", *FRESH_SYSTEMS),
    *("random", "integrated_gradients", "verified_deletion", "exhaustive_deletion", *get_args(Ranking)),
}


class Variant(Settings):
    """The groups that an ablation can change."""

    concepts: ConceptSettings
    model: SelfExplainSettings
    training: TrainingSettings


class DeletionHeadParams(Settings):
    train_size: Count | None
    dev_size: Count | None
    deletions: Count
    model: DeletionHeadSettings
    training: TrainingSettings


class SufficiencyParams(Settings):
    budget: Budget
    training: TrainingSettings


class SelfExplainParams(Variant):
    own_data: Named[OwnData]
    datasets: Choices[Dataset]
    train_size: Count | None
    backbone: ModelName
    extra_seeds: list[Seed]
    ablations: dict[str, Variant]
    ablated: list[Dataset]
    deletion_head: DeletionHeadParams
    sufficiency: SufficiencyParams
    audited: Choices[Dataset]
    audit: AuditSettings

    @field_validator("ablations", mode="before")
    @classmethod
    def _fill_in(cls, ablations: Any, info: ValidationInfo) -> Any:
        base = validated(info.data, Variant.model_fields)
        return fill_in(ablations, base, lambda name: name in _TAKEN or name.endswith(("_by_words", "_by_gil")))

    @field_validator("ablated", "audited")
    @classmethod
    def _trained(cls, chosen: list[str], info: ValidationInfo) -> list[str]:
        if not set(chosen) <= set(trained := info.data.get("datasets", chosen)):
            raise ValueError(f"it should choose from selfexplain.datasets: {', '.join(trained)}")
        return chosen

    def systems(self, dataset: str) -> list[str]:
        """Those with SelfExplain's layers that are trained on this data set."""
        return ["selfexplain", *(self.ablations if dataset in self.ablated else [])]

    def changes(self, system: str) -> dict[str, Any]:
        """An ablation's groups, by the keys that they stand in for. Nothing, for another system."""
        groups = self.ablations[system].model_dump(mode="json") if system in self.ablations else {}
        return {f"selfexplain.{group}": values for group, values in groups.items()}

    def store_owner(self, system: str) -> str:
        """The system whose first concept store this one starts from."""
        return system if self.ablations.get(system, self).concepts != self.concepts else "selfexplain"


def random_control(fresh_system: str) -> str:
    """The fresh classifier that sees as many words, chosen at random. A control is its own."""
    if fresh_system.startswith("fresh_random"):
        return fresh_system
    own = fresh_system.replace("fresh_", "fresh_random_for_")
    return own if own in FRESH_SYSTEMS else "fresh_random"
