"""The `aoa` group of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.aoa.settings import (
    LanguageModelSettings,
    MiraSettings,
    PretrainedSettings,
    QuestionSettings,
    ReaderSettings,
    WordClassSettings,
    WordType,
)
from pellucid.experiments.aoa.datasets import ANONYMISED, BOOKS, OFFICIAL
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.fields import Choices, Named, Seed, one_of
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.schema import ExperimentParams
from pellucid.training.settings import Count, TrainingSettings


class AoAParams(ExperimentParams):
    DATASETS = BOOKS | OFFICIAL

    own_data: Named[OwnData]
    datasets: Choices[Annotated[str, one_of(BOOKS | OFFICIAL)]]
    word_types: Choices[WordType]
    split: Literal["dev", "test"]
    questions: QuestionSettings
    shared_context: Count | None
    joint_training: bool
    train_size: Count | None
    dev_size: Count | None
    test_size: Count | None
    extra_seeds: list[Seed]
    model: ReaderSettings
    training: TrainingSettings
    language_models: LanguageModelSettings
    word_classes: WordClassSettings
    n_best: Count
    mira: MiraSettings
    pretrained: PretrainedSettings
    timed_documents: Count
    own_systems: Named[OwnSystem] = Field(default_factory=dict)

    def used_datasets(self) -> list[str]:
        return self.datasets

    def types_of(self, dataset: str) -> list[WordType]:
        return ["named_entities"] if dataset in ANONYMISED else self.word_types
