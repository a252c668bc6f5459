"""Types of values that several groups of params.yaml share."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, ValidationInfo
from pydantic_core import to_jsonable_python

from pellucid.pipeline.nesting import merge

T = TypeVar("T")


def _distinct(choices: list[Any]) -> list[Any]:
    if len(set(choices)) < len(choices):
        raise ValueError("it should name each choice once")
    return choices


def _plain_names(named: dict[Any, Any]) -> dict[str, Any]:
    """A name becomes a folder, and a row of the table."""
    for name in named:
        if not isinstance(name, str) or not re.fullmatch(r"\w+", name, re.ASCII):
            raise ValueError(f"{name!r} should be a word of letters, digits and _")
    return named


Distinct = Annotated[list[T], AfterValidator(_distinct)]
Choices = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
Named = Annotated[dict[str, T], AfterValidator(_plain_names)]
ModelName = Annotated[str, Field(min_length=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


def fill_in(variants: Any, base: Mapping[str, Any] | None) -> Any:
    """Complete each named variant, which gives only what it changes. `base` is None when it is itself wrong."""
    if not isinstance(variants, dict):
        return variants
    if base is None:
        return {}  # That mistake is reported once, and not again for each variant
    values = to_jsonable_python(base)
    return {
        name: merge(values, changes) if isinstance(changes, dict) else changes
        for name, changes in _plain_names(variants).items()
    }


def validated(data: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any] | None:
    """These fields of a group that is being checked, if all of them passed."""
    return {key: data[key] for key in keys} if keys.keys() <= data.keys() else None


def one_of(built_in: Iterable[str], *, or_own: bool = True) -> AfterValidator:
    """Checks a data set's name against these and the group's `own_data`, which must come before it."""

    def known(name: str, info: ValidationInfo) -> str:
        choices = [*built_in, *(info.data.get("own_data", [name]) if or_own else [])]
        if name not in choices:
            raise ValueError(f"it should be {', '.join(map(repr, choices))}" + ", or a name in own_data" * or_own)
        return name

    return AfterValidator(known)
