"""One run for each system of a table: its metrics, and only the settings, data and models that led to them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pellucid.pipeline.fingerprint import digest
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.outcome import Score
from pellucid.pipeline.records import FORMAT_VERSION, Cost, FormatVersion, JobRecord, lineage


@dataclass(frozen=True)
class Run:
    key: str
    """Equal for runs with the same settings, code, data and metrics, so that a store gets each once."""
    paper: str
    system: str
    params: dict[str, str]
    metrics: dict[str, float]
    curves: dict[str, list[tuple[int, float]]]
    seconds: float
    """Of all the jobs that it rests on."""
    last_job: Cost
    format_version: FormatVersion = FORMAT_VERSION


def system_runs(paper: str, preset: str, scores: Sequence[Score], records: Sequence[JobRecord]) -> list[Run]:
    runs = []
    for system in dict.fromkeys(score.system for score in scores):
        scorers = [job for job in records if any(score.system == system for score in job.outcome.scores)]
        jobs = lineage(scorers, records)
        params = {"preset": preset, "system": system}
        curves = defaultdict(list)
        for job in jobs:
            settings = {  # Each own data set has the same key in the job that reads it
                f"{key}.{job.name.partition('/')[0]}" if key.endswith(".own_data") else key: value
                for key, value in job.settings.items()
            }
            params |= {key: str(value) for key, value in flatten(settings).items()}
            params |= {f"revision.{role}": origin for role, origin in job.outcome.models.items()}
            for point in job.outcome.history.measurements if job.outcome.history else []:
                curves[f"{job.name}/{point.metric}"].append((point.step, point.value))
        params |= {f"sha256.{corpus}": value for corpus, value in corpus_hashes(jobs).items()}
        metrics = {
            f"{score.dataset}/{score.metric}{suffix}": value
            for score in scores
            if score.system == system
            for suffix, value in [("", score.value), ("_low", score.low), ("_high", score.high)]
            if value is not None
        }
        key = digest([paper, params, metrics, [job.code for job in jobs]])
        seconds = sum(job.cost.seconds for job in jobs)
        runs.append(Run(key, paper, system, params, metrics, dict(curves), seconds, scorers[-1].cost))
    return runs


def corpus_hashes(jobs: Sequence[JobRecord]) -> dict[str, str]:
    """One digest for each corpus that the jobs read, over its files' names and hashes."""
    files: dict[str, dict[str, str]] = defaultdict(dict)
    for job in jobs:
        for path, value in job.data.items():
            match Path(path).parts:
                case ("data", "sample", folder, *name) if name:
                    files[f"sample_{folder}"]["/".join(name)] = value
                case ("data", "downloads", _, corpus, *name):
                    files[corpus]["/".join(name)] = value
                case _:
                    files["own_data"][path] = value
    return {corpus: digest(hashes) for corpus, hashes in sorted(files.items())}
