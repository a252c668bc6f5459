"""One run for each declared system, with a child for each seed. It has only what the declaration gives it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean

from pellucid.errors import InputError
from pellucid.files import MANIFEST, read_text, sha256
from pellucid.pipeline import machine
from pellucid.pipeline.declarations import Cell, Entry, System, Task
from pellucid.pipeline.estimates import Estimate
from pellucid.pipeline.fingerprint import digest
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.records import JobRecord, lineage
from pellucid.pipeline.runs import Curves, Run, curves_of
from pellucid.pipeline.schema import SharedParams
from pellucid.pipeline.scoring import Scorer
from pellucid.pipeline.tables import Score, format_scores

Headers = Mapping[tuple[str, int | None], list[str]]
"""An items file's columns, by system and seed."""


@dataclass(frozen=True)
class RunBuilder:
    paper: str
    shared: SharedParams
    scorer: Scorer
    estimates: Mapping[Cell, Estimate]
    makers: Mapping[str, JobRecord]
    items: Mapping[Task, tuple[str, Headers]]

    def runs(self) -> list[Run]:
        by_system = defaultdict(list)
        for cell in self.estimates:
            by_system[cell.system.name, cell.system.dataset].append(cell)
        commit, changed = machine.git_state()
        now = datetime.now(UTC).isoformat(timespec="seconds")

        def as_of_now(run: Run) -> Run:
            """The scoring is the last job of every run, and this commit gives the same figures again."""
            job = replace(run.last_job, started=now, seconds=0, commit=commit, uncommitted_changes=changed)
            tags = run.tags | ({"dvc.experiment": name} if (name := os.environ.get("DVC_EXP_NAME")) else {})
            return replace(run, last_job=job, tags=tags, children=list(map(as_of_now, run.children)))

        return [as_of_now(self._with_children(cells)) for cells in by_system.values()]

    def _with_children(self, cells: Sequence[Cell]) -> Run:
        system = cells[0].system
        parent = self._run(cells, list(system.parts), {cell: self.estimates[cell] for cell in cells})
        children = []
        for seed in system.seeds:
            of_seed = {cell: self.estimates[cell].of_seed(seed) for cell in cells if seed in cell.seeds}
            child = self._run(cells, [seed], of_seed)
            params = child.params | {"seed": str(seed)}
            children.append(
                replace(child, key=f"{parent.key}/{seed}", name=f"{child.name}, seed {seed}", params=params)
            )
        seeds = {"seeds": ", ".join(map(str, system.seeds))} if children else {}
        return replace(parent, params=parent.params | seeds, children=children)

    def _run(self, cells: Sequence[Cell], seeds: Sequence[int | None], estimates: Mapping[Cell, Estimate]) -> Run:
        system, tasks = cells[0].system, list(dict.fromkeys(cell.task for cell in cells))
        scored = [part for task in tasks for part in task.mean_of or [task]]
        entries = [entry for task in scored if (entry := task.entry(system.name))]
        parts = [path for seed in seeds for path in system.parts[seed].values()]
        files = [*parts, *(entry.file.format(seed=seed) for entry in entries for seed in seeds)]
        jobs = list({job.name: job for job in map(self._maker, files)}.values())

        settings = {key: value for task in [*scored, *tasks] for key, value in task.settings.items()}
        settings |= {"data_seed": self.shared.data_seed, "resamples": self.shared.resamples, **system.settings}
        params = {"preset": self.shared.preset, "system": system.name}
        params |= {"dataset": system.dataset} if system.dataset else {}
        params |= {key: str(value) for key, value in flatten(settings).items()}
        params |= {f"revision.{role}": origin for job in jobs for role, origin in job.outcome.models.items()}
        params |= {f"sha256.{name}": value for name, value in corpus_hashes(lineage(files, self.makers)).items()}
        if system.role == "user":  # An edit to the function changes no setting, and Compare should still show it
            params["sha256.code"] = digest(sorted({job.code for job in jobs}))

        scores = {cell: estimate.score(cell.key) for cell, estimate in estimates.items()}
        metrics = {name: value for cell, score in scores.items() for name, value in _metrics(cell, score).items()}
        items = {
            path: [header for seed in seeds for header in headers[system.name, seed]]
            for path, headers in (self.items[task] for task in scored if task in self.items)
        }
        manifests = {path: read_text(Path(path)) for path in parts if Path(path).name == MANIFEST}
        return Run(
            key=digest([self.paper, params, seeds, metrics, sorted(job.code for job in jobs)]),
            paper=self.paper,
            system=system.name,
            params=params,
            metrics=metrics,
            curves=_mean_curves(self._curves(system, seed) for seed in seeds),
            seconds=self._seconds(parts, entries, seeds),
            last_job=max(jobs, key=lambda job: job.cost.started).cost,
            name=f"{system.name}{f' on {system.dataset}' if system.dataset else ''} ({self.shared.preset})",
            description=self._description(system, seeds, list(scores.values())),
            tags={"role": system.role},
            texts={"table.csv": format_scores(scores.values())} | manifests,
            items={path: headers for path, headers in items.items() if headers},
        )

    def _maker(self, path: str) -> JobRecord:
        if path not in self.makers:
            raise InputError(f"{path} has no record of the job that made it. Delete it, to have it made again.")
        return self.makers[path]

    def _curves(self, system: System, seed: int | None) -> Curves:
        histories = {stage: self._maker(path).outcome.history for stage, path in system.parts[seed].items()}
        return curves_of({stage: history for stage, history in histories.items() if history}, "model")

    def _seconds(self, parts: Sequence[str], entries: Sequence[Entry], seeds: Sequence[int | None]) -> float:
        """Of the jobs that built it, and of its share in the jobs that predicted. Preparing the data is nobody's."""
        built = {job.name: job.cost.seconds for job in map(self._maker, parts)}
        shares = {}
        for entry, seed in ((entry, seed) for entry in entries for seed in seeds):
            path, predictions = entry.file.format(seed=seed), self.scorer.predictions.of(entry, seed)
            if (job := self._maker(path)).name not in built:
                equal_share = job.cost.seconds / len(self.scorer.predictions.read(path))
                shares[path, predictions.key] = equal_share if predictions.seconds is None else predictions.seconds
        return round(sum(built.values()) + sum(shares.values()), 3)

    def _description(self, system: System, seeds: Sequence[int | None], scores: Sequence[Score]) -> str:
        table = f"reports/{self.shared.preset}/{self.paper}.csv"
        lines = [f"**{system.title}.** {system.about}", ""]
        lines += [f"Under Artifacts, `table.csv` has its {len(scores)} rows of `{table}`, and `items` its predictions."]
        parts = [(name, Path(path)) for seed in seeds for name, path in system.parts[seed].items()]
        saved = []
        for name, path in dict.fromkeys(parts):
            if path.name == MANIFEST:
                saved.append(f"- {name}: `{path.parent}`")
            elif path.suffix in (".safetensors", ".json"):  # It has no manifest to be known by
                saved.append(f"- {name}: `{path}`, whose SHA-256 begins {sha256(path)[:12]}")
        if saved:
            lines += ["", "It is saved in the project, until a later run replaces it:", "", *saved]
        return "\n".join(lines)


def _metrics(cell: Cell, score: Score) -> dict[str, float]:
    """As rounded in the table, so that every view shows the same figures."""
    row = "" if score.system == cell.system.name else f"{score.system}/"
    values = {"": score.value, "_low": score.low, "_high": score.high, "_sd": score.sd}
    name = f"{score.dataset}/{row}{score.metric}"
    return {name + suffix: round(value, 2) for suffix, value in values.items() if value is not None}


def _mean_curves(by_seed: Iterable[Curves]) -> Curves:
    points: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for curves in by_seed:
        for name, curve in curves.items():
            for step, value in curve:
                points[name][step].append(value)
    return {name: [(step, fmean(steps[step])) for step in sorted(steps)] for name, steps in points.items()}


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
