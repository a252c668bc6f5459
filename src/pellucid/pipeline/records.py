"""The record that every job leaves: what went in, what came out, and what it cost."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from pellucid.files import read_json
from pellucid.pipeline.outcome import Outcome

FORMAT_VERSION = 1


def _readable(version: int) -> int:
    if version > FORMAT_VERSION:
        raise ValueError(f"it is {version}, and this Pellucid reads up to {FORMAT_VERSION}. Upgrade Pellucid")
    return version


FormatVersion = Annotated[int, AfterValidator(_readable)]


@dataclass(frozen=True)
class Cost:
    started: str
    seconds: float
    peak_memory_mb: int
    threads: int
    hardware: str
    commit: str | None
    uncommitted_changes: bool


@dataclass(frozen=True)
class JobRecord:
    name: str
    """Unique within its paper, such as `sst2/train`."""
    settings: dict[str, Any]
    """By their keys in params.yaml."""
    code: str
    data: dict[str, str]
    """The SHA-256 of each raw file that it read."""
    inputs: list[str]
    outputs: dict[str, str]
    """The SHA-256 of each file that it wrote."""
    outcome: Outcome
    cost: Cost
    format_version: FormatVersion = FORMAT_VERSION


def read_records(paths: Iterable[Path]) -> dict[str, JobRecord]:
    """Each output's record. If a rule was renamed, several list the same output, and the latest is its maker."""
    records = sorted((read_json(path, JobRecord) for path in paths), key=lambda record: record.cost.started)
    return {output: record for record in records for output in record.outputs}


def lineage(files: Iterable[str], makers: Mapping[str, JobRecord]) -> list[JobRecord]:
    """The jobs that made these files, and all the jobs whose outputs those rest on, by name."""
    found: dict[str, JobRecord] = {}
    pending = list(files)
    while pending:
        if (job := makers.get(pending.pop())) and job.name not in found:
            found[job.name] = job
            pending += job.inputs
    return [found[name] for name in sorted(found)]
