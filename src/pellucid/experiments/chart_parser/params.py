"""The `chart_parser` group of params.yaml."""

from pellucid.parsing.settings import ChartSettings
from pellucid.pipeline.datasets import DataSet
from pellucid.pipeline.fields import ModelName
from pellucid.pipeline.schema import ExperimentParams
from pellucid.training.settings import TrainingSettings

DATASETS = {"treebanks": DataSet("chart_parser.train", ("masc", "gum"))}


class ChartParserParams(ExperimentParams):
    DATASETS = DATASETS

    backbone: ModelName
    model: ChartSettings
    training: TrainingSettings

    def used_datasets(self) -> list[str]:
        return list(DATASETS)
