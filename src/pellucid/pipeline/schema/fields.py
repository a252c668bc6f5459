"""Types of values that several groups of params.yaml share."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, Field, ValidationInfo
from pydantic_core import to_jsonable_python

from pellucid.pipeline.datasets import BUNDLED, DOWNLOADED
from pellucid.pipeline.nesting import merge

T = TypeVar("T")


def _distinct(choices: list[Any]) -> list[Any]:
    if len(set(choices)) < len(choices):
        raise ValueError("it should name each choice once")
    return choices


Choices = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
ModelName = Annotated[str, Field(min_length=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


def fill_in(variants: Any, base: Mapping[str, Any] | None, taken: Callable[[str], object]) -> Any:
    """Complete each named variant, which gives only what it changes. `base` is None when it is itself wrong."""
    if not isinstance(variants, dict):
        return variants
    if base is None:
        return {}  # That mistake is reported once, and not again for each variant
    for name in variants:
        if not isinstance(name, str) or not re.fullmatch(r"\w+", name, re.ASCII) or taken(name):
            raise ValueError(f"{name!r} should be a word of letters, digits and _ that names no other system")
    values = to_jsonable_python(base)
    return {name: merge(values, own) if isinstance(own, dict) else own for name, own in variants.items()}


def validated(data: Mapping[str, Any], keys: Mapping[str, Any]) -> dict[str, Any] | None:
    """These fields of a group that is being checked, if all of them passed."""
    return {key: data[key] for key in keys} if keys.keys() <= data.keys() else None


def one_of(built_in: Any) -> AfterValidator:
    """Checks a data set's name against that `Literal` and the group's `own_data`, which must come before it."""

    def known(name: str, info: ValidationInfo) -> str:
        choices = [*get_args(built_in), *info.data.get("own_data", [name])]
        if name not in choices:
            raise ValueError(f"it should be {', '.join(map(repr, choices))}, or a name in own_data")
        return name

    return AfterValidator(known)


def _new_names(own: dict[str, Any]) -> dict[str, Any]:
    for name in own:
        reserved = name in (*BUNDLED, *DOWNLOADED, "jobs", "provenance") or name.endswith("_dev")
        if reserved or not re.fullmatch(r"\w+", name, re.ASCII):
            raise ValueError(f"{name!r} should be a word of letters, digits and _ that Pellucid does not use")
    return own


Named = Annotated[dict[str, T], AfterValidator(_new_names)]
