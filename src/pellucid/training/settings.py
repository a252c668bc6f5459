"""Settings of the training loop. Importing them does not import torch."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, field_validator

Count = Annotated[int, Field(ge=1)]
Weight = Annotated[float, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, lt=1)]
Window = Annotated[int, Field(ge=4)]
"""A number of tokens: room for the special ones and some text."""


class Settings(BaseModel):
    """A group of settings that cannot change and refuses unknown names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="wrap")
    @classmethod
    def _no_switch_for_a_number(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        valid = validate(value)
        if isinstance(value, bool) and not isinstance(valid, bool):
            raise ValueError("it should be a number, and not true or false")
        return valid


class TrainingSettings(Settings):
    epochs: Count
    batch_size: Count
    learning_rate: Positive
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Share = 0.1
    weight_decay: Weight = 0.0
    max_gradient_norm: Positive = 1.0
    evaluations: Count = 4
    """How many times, evenly spread, the model is scored on the dev set."""
    mixed_precision: bool = False
    """Multiply in bfloat16 where the device has instructions for it. Weights and dev scores stay in float32."""
