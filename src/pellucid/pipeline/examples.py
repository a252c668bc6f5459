"""The explanations that the report shows. Each line is a result, with the true answer under one more key, `gold`."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from pellucid.files import read_jsonl, write_jsonl

Gold = str | float | list[str] | None
"""None if there is no true answer, as for a steered output."""


@dataclass(frozen=True)
class _Truth:
    gold: Gold = None


def write_examples(path: Path, examples: Iterable[tuple[object, Gold]]) -> None:
    write_jsonl(path, (to_jsonable_python(result) | {"gold": gold} for result, gold in examples))


def read_examples(path: Path, kind: Any) -> list[tuple[Any, Gold]]:
    return list(zip(read_jsonl(path, kind), (truth.gold for truth in read_jsonl(path, _Truth)), strict=True))
