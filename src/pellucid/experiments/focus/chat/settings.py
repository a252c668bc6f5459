"""The `focus.chat` group of params.yaml. A file that has none runs no chat model."""

from typing import Annotated, Literal

from pydantic import Field

from pellucid.pipeline.fields import ModelName
from pellucid.training.settings import Count, Positive, Settings, TrainingSettings


class ChatParams(Settings):
    datasets: list[Literal["sample_questions", "xquad", "hotpotqa"]] = Field(default_factory=list)
    backbone: ModelName = "HuggingFaceTB/SmolLM2-135M-Instruct"
    answer_tokens: Annotated[int, Field(ge=4)] = 32
    attribution_size: Count | None = 16
    steering_size: Count | None = 60
    train_size: Count | None = 100
    dev_size: Count | None = 8
    training: TrainingSettings = TrainingSettings(epochs=1, batch_size=1, learning_rate=5e-3, evaluations=2)
    attention_offset: Positive = 2
    strengths: list[Positive] = Field(default_factory=list)
