"""How long a run's jobs will take on this machine, and how much disk and GPU they need.

A job that has run here before is expected to take as long again. Any other is looked up in `job_costs.csv`, which
`scripts/write_job_costs.py` writes, and scaled by how this machine has done against that table so far.
"""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from statistics import median

from pellucid.files import MANIFEST, read_json
from pellucid.pipeline.captions import counted
from pellucid.pipeline.records import JobRecord

COSTS = Path(__file__).with_name("job_costs.csv")
TIMED_PRESETS = ("sample", "cpu")
"""Their rows in the table are from one machine."""
TELLING_SECONDS, TELLING_JOBS = 10, 5
"""The pace is taken from jobs of at least this length, once there are this many. Shorter ones are mostly start-up."""


@dataclass(frozen=True)
class Job:
    name: str
    """Its paper and the name in its record, such as `rcmd/clrcmd/seed_13/train`."""
    threads: int = 1
    gpus: int = 0
    after: Sequence[str] = ()
    """The jobs that it waits for."""


@dataclass(frozen=True)
class Expected:
    seconds: float
    disk_mb: float = 0


@dataclass(frozen=True)
class Forecast:
    seconds: float
    disk_mb: float
    unmeasured: int
    """The number of jobs that it knows nothing of, and leaves out."""


def pace_so_far() -> float | None:
    """The time that jobs have taken in this folder, as a multiple of the table's."""
    ratios = []
    for preset in TIMED_PRESETS:
        for path in Path("results", preset).glob("*/jobs/**/*.json"):
            record = read_json(path, JobRecord)
            listed = _listed(f"{path.parts[2]}/{record.name}", preset)
            if listed and listed.seconds >= TELLING_SECONDS:
                ratios.append(record.cost.seconds * record.cost.threads / listed.seconds)
    return median(ratios) if len(ratios) >= TELLING_JOBS else None


def expect(job: Job, preset: str, pace: float = 1) -> Expected | None:
    """The table's times are for one core or one GPU, and more are taken to share the work perfectly."""
    paper, _, name = job.name.partition("/")
    if (record := Path("results", preset, paper, "jobs", f"{name}.json")).is_file():
        return Expected(read_json(record, JobRecord).cost.seconds)
    listed = _listed(job.name, preset)
    return listed and Expected(pace * listed.seconds / (job.gpus or job.threads), listed.disk_mb)


def forecast(jobs: Sequence[Job], expected: Mapping[str, Expected | None], cores: int, gpus: int) -> Forecast:
    """A run takes as long as its cores need, its GPUs need, or its longest chain of jobs, whichever is most."""
    by_name, costs = {job.name: job for job in jobs}, {job.name: expected[job.name] or Expected(0) for job in jobs}

    @cache
    def chain(name: str) -> float:
        return costs[name].seconds + max((chain(other) for other in by_name[name].after if other in by_name), default=0)

    on_cores = sum(costs[job.name].seconds * job.threads for job in jobs) / cores
    on_gpus = sum(costs[job.name].seconds * job.gpus for job in jobs) / gpus
    return Forecast(
        max(on_cores, on_gpus, *map(chain, by_name)),
        sum(cost.disk_mb for cost in costs.values()),
        sum(expected[name] is None for name in by_name),
    )


def describe(jobs: Sequence[Job], preset: str, cores: int, gpus: int) -> str:
    """On a machine with no GPU, the time of jobs that need one is given for one."""
    pace = pace_so_far() if preset in TIMED_PRESETS else None
    found = forecast(jobs, {job.name: expect(job, preset, pace or 1) for job in jobs}, cores, max(gpus, 1))
    needed = max((job.gpus for job in jobs), default=0)
    hardware = counted(cores, "core") + (f" and {counted(max(gpus, 1), 'GPU')}" if needed else "")
    lines = [
        f"Preset {preset}, {counted(len(jobs), 'job')}:",
        f"  Time: about {_duration(found.seconds)} on {hardware}.",
    ]
    if found.unmeasured:
        lines[-1] += f" That leaves out {counted(found.unmeasured, 'job')} that nothing is known of."
    lines.append(f"  Disk: about {_size(found.disk_mb)} more in results/{preset}, and as much in DVC's cache.")
    if needed:
        lines.append(f"  GPU: {needed} at least. The time on it comes from arithmetic, and is a rough guess.")
    else:
        sooner = " This machine has one, so it may take far less time." if gpus and not pace else ""
        lines.append(f"  GPU: none is needed.{sooner}")
    speed = "this machine's pace so far" if pace else "the pace of the machine that timed it"
    lines.append(f"  A job that has not run here is reckoned at the preset's own sizes, and at {speed}.")
    return "\n".join(lines)


def disk_mb(record: JobRecord) -> float:
    """Of a job's outputs. A saved model's manifest stands for its folder."""
    made = map(Path, record.outputs)
    files = {file for path in made for file in (path.parent.rglob("*") if path.name == MANIFEST else [path])}
    return sum(file.stat().st_size for file in files if file.is_file()) / 2**20


def _listed(name: str, preset: str) -> Expected | None:
    return next((cost for pattern, cost in _costs(preset).items() if fnmatchcase(name, pattern)), None)


@cache
def _costs(preset: str) -> dict[str, Expected]:
    """By a pattern of job names."""
    with COSTS.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row.pop("preset") == preset]
    return {row["job"]: Expected(float(row["seconds"]), float(row["disk_mb"])) for row in rows}


def _duration(seconds: float) -> str:
    for unit, length, until in [("minute", 60, 100), ("hour", 3600, 48)]:
        if seconds < length * until:
            return counted(max(round(seconds / length), 1), unit)
    return counted(round(seconds / 86_400), "day")


def _size(megabytes: float) -> str:
    return f"{megabytes:.0f} MB" if megabytes < 2000 else f"{megabytes / 1000:.0f} GB"
