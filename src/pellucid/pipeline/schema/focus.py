"""The `focus` group of params.yaml."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from pellucid.focus.settings import FocusSettings, HighlightSettings
from pellucid.pipeline.datasets import NEWS, FocusDataset
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.schema.fields import Choices, ModelName, fill_in, validated
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings, Weight


class Task(Settings):
    """What news can have differently from dialogue."""

    train_size: Count | None
    highlight_size: Count | None
    highlight_shards: Count
    dev_contexts: Count | None
    test_contexts: Count | None
    attribution_contexts: Count | None
    generation_contexts: Count | None
    backbone: ModelName
    model: FocusSettings
    fine_tuning: TrainingSettings
    highlights: HighlightSettings
    training: TrainingSettings
    keyword_training: TrainingSettings


class BERTScoreSettings(Settings):
    backbone: ModelName
    layer: Count


class DialSettings(Settings):
    strengths: Annotated[list[Weight], Field(min_length=2)]
    contexts: Count | None
    backbone: ModelName


class FocusParams(Task):
    datasets: Choices[FocusDataset]
    split: Literal["dev", "test"]
    utterances: Count
    article_words: Count
    highlight_mixed_precision: bool
    news: Task
    keywords: Count
    attention_offsets: Choices[Positive]
    bertscore: BERTScoreSettings
    dial: DialSettings
    memory_mb: Positive

    @field_validator("news", mode="before")
    @classmethod
    def _fill_in_news(cls, news: Any, info: ValidationInfo) -> Any:
        if (base := validated(info.data, Task.model_fields)) is None:
            return Task.model_construct()  # That mistake is reported once
        return fill_in({"news": news}, base, lambda _: False)["news"]

    def task(self, dataset: str) -> Task:
        return self.news if dataset in NEWS else self

    def changes(self, dataset: str) -> dict[str, Any]:
        """A news set's values, by the keys that they stand in for."""
        values = self.news.model_dump(mode="json") if dataset in NEWS else {}
        groups = {f"focus.{key}": value for key, value in values.items()}
        return groups | flatten(groups)
