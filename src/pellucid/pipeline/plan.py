"""What the rules need to know: the settings, where files go, and what identifies each job."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pellucid.corpora.catalogue import CatalogueEntry, read_catalogue
from pellucid.errors import InputError
from pellucid.files import hash_folder, sha256
from pellucid.pipeline import machine
from pellucid.pipeline.datasets import BUNDLED, DOWNLOADED
from pellucid.pipeline.fingerprint import code_digest, digest
from pellucid.pipeline.needs import CLUSTER_THREADS, Kind, needs
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.params import load_params

PAPERS = ("selfexplain", "rcmd", "focus", "aoa")
PARAMS = Path("params.yaml")
CATALOGUE = Path("data/catalogue.tsv")
SAMPLE = Path("data/sample")

GB_PER_JOB = 3


class Plan:
    """One run's view of the project in the current folder."""

    def __init__(self, overrides: Mapping[str, Any], *, on_cluster: bool = False) -> None:
        self.params = load_params(PARAMS, overrides)
        self.preset = self.params.preset
        self.catalogue = read_catalogue(CATALOGUE)
        self.downloads = f"data/downloads/{self.preset}"
        self.results = f"results/{self.preset}"
        self.reports = f"reports/{self.preset}"
        self.logs = f"logs/{self.preset}"
        # A share of the machine and not of --cores, so that `dvc repro` and `snakemake` give the same results.
        usual = CLUSTER_THREADS if on_cluster else max(machine.cores() // len(PAPERS), 1)
        self.threads = self.params.threads or usual
        self._own_data = self.params.own_data()
        self._values = self.params.model_dump(mode="json")

    def usable_cores(self, requested: int) -> int:
        """Snakemake believes `--cores 8` on any machine."""
        jobs_in_memory = max(int(machine.memory_gb() // GB_PER_JOB), 1)
        return min(requested, machine.cores(), jobs_in_memory * self.threads)

    def needs(self, kind: Kind) -> dict[str, int | Callable[..., int]]:
        return needs(kind, self.preset, self.params.devices)

    def datasets(self) -> list[str]:
        """Those that the four papers read under this preset."""
        p = self.params
        rcmd = [p.rcmd.triplets, *p.rcmd.datasets, *p.rcmd.alignment_datasets]
        return [*p.selfexplain.datasets, *rcmd, *p.focus.datasets, *p.aoa.datasets]

    def corpora(self, datasets: Sequence[str]) -> dict[str, list[CatalogueEntry]]:
        names = dict.fromkeys(corpus for dataset in datasets for corpus in DOWNLOADED.get(dataset, []))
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
        for folder in (SAMPLE / BUNDLED[dataset] for dataset in datasets if dataset in BUNDLED):
            hashes |= {f"{folder}/{name}": value for name, value in _hash_once(folder).items()}
        for own in filter(None, map(self._own_data.get, datasets)):
            hashes |= {str(path): _sha256_once(path) for path in own.files()}
        return hashes

    def files(self, *datasets: str) -> list[str]:
        return list(self.hashes(*datasets))

    def step(
        self,
        module: str,
        *keys: str,
        reads: Sequence[str] = (),
        varied: Callable[[Any], Mapping[str, Any]] = lambda _: {},
        **constants: object,
    ) -> dict[str, Callable[..., str]]:
        """A rule's `params`: run `pellucid.pipeline.steps.<module>` with these keys of params.yaml.

        Snakemake reruns a job when its `step` changes. That is one sorted JSON string, because Snakemake misses
        two swapped values and cannot compare objects. It holds the settings, a digest of the code, and the
        hashes of the raw data sets that the step `reads` (a name there may hold wildcards). `varied` gives, from
        a job's wildcards, the values that it has in place of some keys' own: an ablation's, or an extra seed.
        A step that reads a user's own data set also gets its description, as `own_data`.
        """
        settings = {key: reduce(getitem, key.split("."), self._values) for key in keys}
        name = f"pellucid.pipeline.steps.{module}"
        # A download is identified by its hash, so new download code must not rerun all that follows.
        code = "" if module == "download" else code_digest(name, display=module == "report")

        def step(wildcards: Any) -> str:
            datasets = [dataset.format_map(dict(wildcards.items())) for dataset in reads]
            changes = varied(wildcards)
            own = {key: changes.get(key, value) for key, value in settings.items()}
            for described in filter(None, map(self._own_data.get, datasets)):
                own[f"{module.partition('.')[0]}.own_data"] = described.model_dump(mode="json")
            folders = _local_models(own)
            identity = {
                "module": name,
                "settings": own,
                "constants": constants,
                "code": digest([code, [_hash_once(folder) for folder in folders]]) if folders else code,
                "data": self.hashes(*datasets),
            }
            return json.dumps(identity, sort_keys=True)

        def files(wildcards: Any, input: Any, output: Any) -> str:
            named = {"wildcards": wildcards, "inputs": input, "outputs": output}
            return json.dumps({kind: dict(values.items()) for kind, values in named.items()})

        return {"step": step, "files": files}


def splits(folder: str, extension: str = "jsonl") -> list[str]:
    """The three files that a step receives as `Splits`."""
    return [f"{folder}/{split}.{extension}" for split in ("train", "dev", "test")]


def _local_models(settings: Mapping[str, Any]) -> list[Path]:
    """Models that the settings name by folder, whose content can change under the same name."""
    named = [value for key, value in flatten(settings).items() if key.endswith((".backbone", ".folder"))]
    return [Path(value) for value in named if value and Path(value).is_dir()]


_sha256_once = cache(sha256)


@cache
def _hash_once(folder: Path) -> dict[str, str]:
    return {name: value for name, value in hash_folder(folder).items() if not Path(name).name.startswith(".")}
