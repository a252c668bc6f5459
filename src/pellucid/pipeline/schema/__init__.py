"""What params.yaml may hold, once its values are chosen for one preset. That file explains each key."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.aoa.settings import (
    LanguageModelSettings,
    MiraSettings,
    QuestionSettings,
    ReaderSettings,
    WordClassSettings,
    WordType,
)
from pellucid.parsing.settings import ChartSettings, ParserSettings
from pellucid.pipeline.datasets import BookDataset
from pellucid.pipeline.schema.fields import Choices, ModelName, Seed
from pellucid.pipeline.schema.focus import FocusParams
from pellucid.pipeline.schema.rcmd import RCMDParams
from pellucid.pipeline.schema.selfexplain import SelfExplainParams
from pellucid.training.settings import Count, Settings, TrainingSettings

Preset = Literal["sample", "cpu", "paper"]


class AoAParams(Settings):
    books: BookDataset
    word_types: Choices[WordType]
    questions: QuestionSettings
    train_size: Count | None
    dev_size: Count | None
    test_size: Count | None
    model: ReaderSettings
    training: TrainingSettings
    language_models: LanguageModelSettings
    word_classes: WordClassSettings
    n_best: Count
    mira: MiraSettings


class ChartParserParams(Settings):
    backbone: ModelName
    model: ChartSettings
    training: TrainingSettings


class Params(Settings):
    preset: Preset
    seed: Seed
    data_seed: Seed
    resamples: Annotated[int, Field(ge=100)]
    threads: Count | None
    parser: ParserSettings
    selfexplain: SelfExplainParams
    rcmd: RCMDParams
    focus: FocusParams
    aoa: AoAParams
    chart_parser: ChartParserParams
