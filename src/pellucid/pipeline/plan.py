"""What the rules need to know: the settings, where files go, and what identifies each job."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pellucid.corpora.catalogue import CatalogueEntry, read_catalogue
from pellucid.errors import InputError
from pellucid.files import hash_folder, sha256
from pellucid.pipeline import machine
from pellucid.pipeline.datasets import DataSet, OwnData
from pellucid.pipeline.declarations import Experiment
from pellucid.pipeline.fingerprint import code_digest, digest
from pellucid.pipeline.needs import CLUSTER_THREADS, Kind
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.own_data import own_files
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.params import load_params
from pellucid.pipeline.schema import ProjectParams, declaring_module

T = TypeVar("T")
PerJob: TypeAlias = T | Callable[[Any], T]
"""One value for all of a rule's jobs, or a function of a job's wildcards."""

PAPERS = ("selfexplain", "rcmd", "focus", "aoa")
PARAMS = Path("params.yaml")
CATALOGUE = Path("data/catalogue.tsv")
SAMPLE = Path("data/sample")


@dataclass(frozen=True)
class Step:
    """What a rule runs. `rules.py` turns it into the rule's params, log, record and resources."""

    identity: Callable[[Any], str]
    kind: Kind


class Plan:
    """One run's view of the project in the current folder."""

    def __init__(self, schema: type[ProjectParams], overrides: Mapping[str, Any], *, on_cluster: bool = False) -> None:
        self.params = load_params(PARAMS, schema, overrides)
        self.preset = self.params.preset
        self.setups = self.params.setups()
        self.experiments: dict[str, Experiment] = {
            paper: import_module(declaring_module(paper)).declare(setup) for paper, setup in self.setups.items()
        }
        self.catalogue = read_catalogue(CATALOGUE)
        self.downloads = f"data/downloads/{self.preset}"
        self.results = f"results/{self.preset}"
        self.reports = f"reports/{self.preset}"
        self.logs = f"logs/{self.preset}"
        # A share of the machine and not of --cores, so that `dvc repro` and `snakemake` give the same results.
        usual = CLUSTER_THREADS if on_cluster else max(machine.cores() // len(PAPERS), 1)
        self.threads = self.params.threads or usual
        self._datasets = self.params.all_datasets()
        # A file that the user named and that is missing or broken stops the run here, before any job.
        self.files(*self.datasets())
        for setup in self.setups.values():
            for system in getattr(setup.params, "own_systems", {}).values():
                system.fingerprint()

    def datasets(self) -> list[str]:
        """Those that the four papers read under this preset."""
        return [dataset for paper in PAPERS for dataset in self.setups[paper].params.used_datasets()]

    def corpora(self, datasets: Sequence[str]) -> dict[str, list[CatalogueEntry]]:
        built_in = [data for name in datasets if isinstance(data := self._datasets[name], DataSet)]
        names = dict.fromkeys(corpus for data in built_in for corpus in data.corpora)
        corpora = {name: [entry for entry in self.catalogue if entry.corpus == name] for name in names}
        if missing := [name for name, entries in corpora.items() if not entries]:
            raise InputError(f"{CATALOGUE} lists no file of the corpus {missing[0]}.")
        return corpora

    def credits(self) -> list[tuple[str, str, str]]:
        """The licences and makers of this preset's corpora."""
        entries = [entry for entries in self.corpora(self.datasets()).values() for entry in entries]
        return sorted({(entry.corpus, entry.licence, entry.made_by) for entry in entries})

    def hashes(self, *datasets: str) -> dict[str, str]:
        """The raw files of these data sets, each with its SHA-256."""
        hashes = {
            f"{self.downloads}/{entry.path}": entry.sha256
            for entries in self.corpora(datasets).values()
            for entry in entries
        }
        for data in map(self._datasets.__getitem__, datasets):
            if isinstance(data, OwnData):
                hashes |= {str(path): _sha256_once(path) for path in own_files(data)}
            elif data.bundled:
                folder = SAMPLE / data.bundled
                hashes |= {f"{folder}/{name}": value for name, value in _hash_once(folder).items()}
        return hashes

    def files(self, *datasets: str) -> list[str]:
        return list(self.hashes(*datasets))

    def step(
        self,
        name: PerJob[str],
        settings: PerJob[Mapping[str, Any]] | None = None,
        *,
        kind: Kind = "light",
        reads: str = "",
        imports: Sequence[str] = (),
        **constants: PerJob[object],
    ) -> Step:
        """Call the `run` of a step's module, with the last part of each setting's key and each constant as arguments.

        `rcmd.train` names `experiments/rcmd/steps/train.py`, and a name without a dot one of `pipeline/steps`.

        Snakemake reruns a job when its identity changes. That is one sorted JSON string, because Snakemake misses two
        swapped values and cannot compare objects. It holds the settings, a digest of the code, and the hashes of the
        raw data set that the step `reads`, whose name may be a wildcard. If that set is the user's own, the step is
        also given its description. `imports` names the modules that the step loads by name.
        """

        def identity(wildcards: Any) -> str:
            def chosen(value: Any) -> Any:
                return value(wildcards) if callable(value) else value

            module, values = _step_module(chosen(name)), dict(chosen(settings) or {})
            datasets = [reads.format_map(dict(wildcards.items()))] if reads else []
            if datasets and isinstance(data := self._datasets[datasets[0]], OwnData):
                values["own_data"] = data.model_dump(mode="json")
            described = {
                "module": module,
                "settings": values,
                "constants": {key: chosen(value) for key, value in constants.items()} | self._published_rows(datasets),
                "code": _code(module, imports, values),
                "data": self.hashes(*datasets),
            }
            return json.dumps(described, sort_keys=True)

        return Step(identity, kind)

    def _published_rows(self, datasets: Sequence[str]) -> dict[str, object]:
        """An argument for the step that reads them, if the catalogue gives their sizes."""
        entries = (entry for entries in self.corpora(datasets).values() for entry in entries)
        rows = {part: count for entry in entries for part, count in entry.published_rows.items()}
        return {"published_rows": rows} if rows else {}


def splits(folder: str, extension: str = "jsonl") -> list[str]:
    """The three files that a step receives as `Splits`."""
    return [f"{folder}/{split}.{extension}" for split in ("train", "dev", "test")]


def _step_module(name: str) -> str:
    paper, _, step = name.partition(".")
    if paper == "pellucid":
        return name
    return f"pellucid.experiments.{paper}.steps.{step}" if step else f"pellucid.pipeline.steps.{name}"


def _code(module: str, imports: Sequence[str], settings: Mapping[str, Any]) -> str:
    """A digest of the step's code, and of what its settings name that can change under the same name."""
    if module == _step_module("download"):
        return ""  # A download is identified by its hash, so new download code must not rerun all that follows
    code = _code_once(module, *imports, display=module.startswith("pellucid.report"))
    named = [value for key, value in flatten(settings).items() if key.endswith((".backbone", ".folder"))]
    folders = [_hash_once(Path(value)) for value in named if value and isinstance(value, str) and Path(value).is_dir()]
    functions = [OwnSystem.of(value).fingerprint() for key, value in settings.items() if key.endswith(".own_system")]
    return digest([code, folders, functions])


_code_once = cache(code_digest)
_sha256_once = cache(sha256)


@cache
def _hash_once(folder: Path) -> dict[str, str]:
    return {name: value for name, value in hash_folder(folder).items() if not Path(name).name.startswith(".")}
