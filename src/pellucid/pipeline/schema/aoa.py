"""The `aoa` group of params.yaml."""

from typing import Annotated, Literal

from pellucid.aoa.settings import (
    LanguageModelSettings,
    MiraSettings,
    PretrainedSettings,
    QuestionSettings,
    ReaderSettings,
    WordClassSettings,
    WordType,
)
from pellucid.pipeline.datasets import ANONYMISED, ClozeDataset
from pellucid.pipeline.own_data import OwnData
from pellucid.pipeline.schema.fields import Choices, Named, Seed, one_of
from pellucid.training.settings import Count, Settings, TrainingSettings


class AoAParams(Settings):
    own_data: Named[OwnData]
    datasets: Choices[Annotated[str, one_of(ClozeDataset)]]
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

    def types_of(self, dataset: str) -> list[WordType]:
        return ["named_entities"] if dataset in ANONYMISED else self.word_types
