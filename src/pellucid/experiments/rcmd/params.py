"""The `rcmd` group of params.yaml."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from pellucid.experiments.rcmd.datasets import ALIGNMENT, SIMILARITY, TRIPLETS, WITH_DEV
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.fields import Choices, ModelName, Named, fill_in, one_of, validated
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.schema import ExperimentParams
from pellucid.rcmd.settings import AlignmentSettings, CostSettings, RCMDSettings, TransportSettings
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings, Window


class OwnPairSystem(OwnSystem):
    kind: Literal["scorer", "aligner"] = "scorer"


class Variant(Settings):
    """What another backbone can change."""

    train_size: Count | None
    backbone: ModelName
    model: RCMDSettings
    temperature: Positive
    train_tokens: Window
    training: TrainingSettings


class OtherBackbone(Variant):
    repeated: bool = True
    """Whether it is trained again with the extra seeds."""


class RCMDParams(Variant, ExperimentParams):
    DATASETS = TRIPLETS | SIMILARITY | ALIGNMENT

    own_data: Named[OwnData]
    triplets: Annotated[str, one_of(TRIPLETS)]
    datasets: Choices[Annotated[str, one_of(SIMILARITY)]]
    alignment_datasets: Choices[Annotated[str, one_of(ALIGNMENT, or_own=False)]]
    other_backbones: dict[str, OtherBackbone]
    transport: TransportSettings
    alignment: AlignmentSettings
    alignment_trials: dict[str, AlignmentSettings]
    costs: CostSettings
    own_systems: Named[OwnPairSystem] = Field(default_factory=dict)

    @field_validator("datasets")
    @classmethod
    def _first_has_dev(cls, datasets: list[str], info: ValidationInfo) -> list[str]:
        if datasets[0] not in (*WITH_DEV, *info.data.get("own_data", datasets)):
            raise ValueError(f"it should begin with a set that has dev pairs: {', '.join(WITH_DEV)}")
        return datasets

    @field_validator("other_backbones", mode="before")
    @classmethod
    def _fill_in_backbones(cls, backbones: Any, info: ValidationInfo) -> Any:
        """A backbone's name is put before its systems' names."""
        return fill_in(backbones, validated(info.data, Variant.model_fields))

    @field_validator("alignment_trials", mode="before")
    @classmethod
    def _fill_in_trials(cls, trials: Any, info: ValidationInfo) -> Any:
        return fill_in(trials, info.data.get("alignment"))

    def used_datasets(self) -> list[str]:
        return [self.triplets, *self.datasets, *self.alignment_datasets]
