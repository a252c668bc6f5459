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

PAIR = ("plain", "selfexplain")
"""The systems that every backbone has."""

Dataset = Annotated[str, one_of(DATASETS)]


class Variant(Settings):
    """The groups that an ablation can change."""

    concepts: ConceptSettings
    model: SelfExplainSettings
    training: TrainingSettings


class OtherBackbone(Variant):
    """SelfExplain and its plain encoder again, on another encoder."""

    backbone: ModelName
    datasets: Choices[str] | None = None
    """None is all of the group's."""
    repeated: bool = True
    """Whether it is trained again with the extra seeds."""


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
    other_backbones: dict[str, OtherBackbone] = Field(default_factory=dict)
    deletion_head: DeletionHeadParams
    sufficiency: SufficiencyParams
    audited: Distinct[Dataset]
    audit: AuditSettings
    own_systems: Named[OwnSystem] = Field(default_factory=dict)

    @field_validator("ablations", "other_backbones", mode="before")
    @classmethod
    def _fill_in(cls, variants: Any, info: ValidationInfo) -> Any:
        return fill_in(variants, validated(info.data, Variant.model_fields))

    @field_validator("other_backbones")
    @classmethod
    def _on_trained_sets(cls, others: dict[str, OtherBackbone], info: ValidationInfo) -> dict[str, OtherBackbone]:
        """A set that is not among `datasets` is passed over, so that shortening that list needs no other edit."""
        for name in (name for other in others.values() for name in other.datasets or []):
            if name not in (*DATASETS, *info.data.get("own_data", [name])):
                raise ValueError(f"it names {name!r}, which is no data set")
        return others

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

    def backbones_on(self, dataset: str) -> dict[str, OtherBackbone]:
        return {name: other for name, other in self.other_backbones.items() if dataset in (other.datasets or [dataset])}

    def variant(self, system: str) -> Variant | None:
        """The settings of an ablation, or of another backbone's system, such as `roberta_plain`."""
        others = {f"{name}_{kind}": other for name, other in self.other_backbones.items() for kind in PAIR}
        return self.ablations.get(system) or others.get(system)

    def store_owner(self, system: str) -> str:
        """The system whose first concept store this one starts from."""
        variant = self.variant(system) or self
        return system if isinstance(variant, OtherBackbone) or variant.concepts != self.concepts else "selfexplain"
