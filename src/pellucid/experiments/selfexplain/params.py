"""The `selfexplain` group of params.yaml."""

from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from pellucid.experiments.selfexplain.datasets import DATASETS
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.fields import Choices, Distinct, ModelName, Named, Seed, fill_in, one_of, validated
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.schema import ExperimentParams
from pellucid.selfexplain.settings import (
    AuditSettings,
    Budget,
    ConceptSettings,
    DeletionHeadSettings,
    SelfExplainSettings,
)
from pellucid.training.settings import Count, Settings, TrainingSettings

Dataset = Annotated[str, one_of(DATASETS)]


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
    enabled: bool = True
    budget: Budget
    training: TrainingSettings


class SelfExplainParams(Variant, ExperimentParams):
    DATASETS = DATASETS

    own_data: Named[OwnData]
    datasets: Choices[Dataset]
    train_size: Count | None
    accuracy_margin: Annotated[float, Field(ge=0, le=100)] = 0.5
    backbone: ModelName
    extra_seeds: list[Seed]
    ablations: dict[str, Variant]
    ablated: list[Dataset]
    deletion_head: DeletionHeadParams
    sufficiency: SufficiencyParams
    audited: Distinct[Dataset]
    audit: AuditSettings
    own_systems: Named[OwnSystem] = Field(default_factory=dict)

    @field_validator("ablations", mode="before")
    @classmethod
    def _fill_in(cls, ablations: Any, info: ValidationInfo) -> Any:
        return fill_in(ablations, validated(info.data, Variant.model_fields))

    @field_validator("ablated", "audited")
    @classmethod
    def _trained(cls, chosen: list[str], info: ValidationInfo) -> list[str]:
        if not set(chosen) <= set(trained := info.data.get("datasets", chosen)):
            raise ValueError(f"it should choose from selfexplain.datasets: {', '.join(trained)}")
        return chosen

    @field_validator("own_systems")
    @classmethod
    def _audited(cls, systems: dict[str, OwnSystem], info: ValidationInfo) -> dict[str, OwnSystem]:
        if systems and info.data.get("audited") == []:
            raise ValueError("a ranking is scored on the sets in selfexplain.audited, which is empty")
        return systems

    def used_datasets(self) -> list[str]:
        return self.datasets

    def store_owner(self, system: str) -> str:
        """The system whose first concept store this one starts from."""
        return system if self.ablations.get(system, self).concepts != self.concepts else "selfexplain"
