"""The `rcmd` group of params.yaml."""

from typing import Annotated, Any

from pydantic import ValidationInfo, field_validator

from pellucid.pipeline.datasets import AlignmentDataset, SimilarityDataset, TripletDataset
from pellucid.pipeline.own_data import OwnData
from pellucid.pipeline.schema.fields import Choices, ModelName, Named, fill_in, one_of, validated
from pellucid.rcmd.settings import AlignmentSettings, CostSettings, RCMDSettings, TransportSettings
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings, Window

WITH_DEV = ("sample_similarity", "stsb", "sick_r")


class Variant(Settings):
    """What another backbone can change."""

    train_size: Count | None
    backbone: ModelName
    model: RCMDSettings
    temperature: Positive
    train_tokens: Window
    training: TrainingSettings


class RCMDParams(Variant):
    own_data: Named[OwnData]
    triplets: Annotated[str, one_of(TripletDataset)]
    datasets: Choices[Annotated[str, one_of(SimilarityDataset)]]
    alignment_datasets: Choices[AlignmentDataset]
    other_backbones: dict[str, Variant]
    transport: TransportSettings
    alignment: AlignmentSettings
    alignment_trials: dict[str, AlignmentSettings]
    costs: CostSettings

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
        base = validated(info.data, Variant.model_fields)
        return fill_in(backbones, base, lambda name: name.endswith(("simcse_avg", "clrcmd")))

    @field_validator("alignment_trials", mode="before")
    @classmethod
    def _fill_in_trials(cls, trials: Any, info: ValidationInfo) -> Any:
        return fill_in(trials, info.data.get("alignment"), lambda _: False)

    def changes(self, backbone: str) -> dict[str, Any]:
        """Another backbone's values, by the keys that they stand in for. Nothing, for the main one."""
        values = self.other_backbones[backbone].model_dump(mode="json") if backbone else {}
        return {f"rcmd.{key}": value for key, value in values.items()}
