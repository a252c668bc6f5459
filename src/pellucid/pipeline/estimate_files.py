"""A table's estimates on disk, so that `pellucid diff` can pair two runs without either one's code or models."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save_file

from pellucid.pipeline.declarations import Cell, Direction
from pellucid.pipeline.estimates import Estimate, Estimates

NAME = "estimates.safetensors"
_INDEX = "index"
"""A tensor of bytes, which holds JSON: the table's hash, and what each other tensor is."""


def write_estimates(path: Path, estimates: Mapping[Cell, Estimate], table: str) -> None:
    rows = [
        {"key": cell.key, "direction": cell.direction, "seeds": found.seeds, "n": found.n, "draws": found.draws}
        for cell, found in estimates.items()
    ]
    index = json.dumps({"format_version": 1, "table": _hash(table), "rows": rows})
    tensors = {str(number): found.figures for number, found in enumerate(estimates.values())}
    save_file(tensors | {_INDEX: np.frombuffer(index.encode(), np.uint8)}, path)


def parse_estimates(content: bytes, table: str) -> tuple[Estimates, dict[tuple[str, str, str], Direction]]:
    """With each row's direction. Both are empty if the file is not the one that gave this table."""
    tensors = load(content)
    index = json.loads(tensors[_INDEX].tobytes())
    rows = index["rows"] if (index["format_version"], index["table"]) == (1, _hash(table)) else []
    estimates = {
        tuple(row["key"]): Estimate(row["seeds"], tensors[str(number)], row["n"], row["draws"])
        for number, row in enumerate(rows)
    }
    return estimates, {tuple(row["key"]): row["direction"] for row in rows}


def _hash(table: str) -> str:
    return hashlib.sha256(table.encode()).hexdigest()
