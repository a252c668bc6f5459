"""The record that every job leaves: what went in, what came out, and what it cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator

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


def lineage(jobs: Sequence[JobRecord], everything: Sequence[JobRecord]) -> list[JobRecord]:
    """`jobs` and all the jobs whose outputs they rest on, in the order of `everything`."""
    makers = {path: job for job in everything for path in job.outputs}
    names: set[str] = set()
    pending = list(jobs)
    while pending:
        job = pending.pop()
        if job.name not in names:
            names.add(job.name)
            pending += [makers[path] for path in job.inputs if path in makers]
    return [job for job in everything if job.name in names]
