"""Types of values that several groups of params.yaml share."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field

T = TypeVar("T")


def _distinct(choices: list[Any]) -> list[Any]:
    if len(set(choices)) < len(choices):
        raise ValueError("it should name each choice once")
    return choices


Choices = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
ModelName = Annotated[str, Field(min_length=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
