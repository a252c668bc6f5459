"""What steps are given and what they report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pellucid.errors import InputError
from pellucid.training.history import History


class Splits(NamedTuple):
    """A file for each split, so that a training step need never be given the test data."""

    train: Path
    dev: Path
    test: Path


@dataclass(frozen=True)
class Outcome:
    """What a step has to report, besides the files that it wrote."""

    history: History | None = None
    models: dict[str, str] = field(default_factory=dict)
    """The pretrained models that it used, as `name@revision`, by role."""
    notes: Mapping[str, int | float | str] = field(default_factory=dict)


def matching(files: list[Path], pattern: str) -> list[Path]:
    """Those of a rule's inputs whose path ends in `pattern`."""
    if found := sorted(path for path in files if path.match(pattern)):
        return found
    raise InputError(f"The data set has no file {pattern}.")


def only(files: list[Path], pattern: str) -> Path:
    (path,) = matching(files, pattern)
    return path
