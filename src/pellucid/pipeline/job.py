"""Runs one step for one rule: `python -m pellucid.pipeline.job STEP FILES`, both JSON from `Plan.step`."""

import gc
import inspect
import json
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import validate_call

from pellucid.corpora.catalogue import about_first_hash, expected_hash
from pellucid.errors import InputError, PellucidError
from pellucid.files import MANIFEST, atomic, sha256, write_json
from pellucid.pipeline import forking, gpus, machine
from pellucid.pipeline.fingerprint import digest
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.records import Cost, JobRecord
from pellucid.pipeline.tries import counting_tries
from pellucid.resuming import resumable

Files = Mapping[str, str | list[str]]

logger = logging.getLogger("pellucid")

CHECKPOINTS = Path(".snakemake/checkpoints")
UNSAID = ("pellucid", "pipeline", "experiments", "steps")
"""The parts of a step's module that its messages leave out."""


def run_job(step: Mapping[str, Any], files: Mapping[str, Any], *, first: bool = True) -> None:
    """Call the step with typed arguments. Its outputs take their real names only once it has succeeded.

    Of processes that train together, only the `first` keeps what it writes.
    """
    started, clock = time.time(), time.monotonic()
    origin = machine.git_state()
    outputs = dict(files["outputs"])
    record = outputs.pop("record", None)
    data = {path: _checked_hash(Path(path), catalogued) for path, catalogued in step["data"].items()}

    run = _import_step(step["module"]).run
    if files.get("gpus"):
        gpus.require_usable()
    accepted = inspect.signature(run).parameters
    arguments = {key.rpartition(".")[2]: value for key, value in step["settings"].items()} | step["constants"]
    if "own_data" not in accepted:
        arguments.pop("own_data", None)
    arguments.pop("devices", None)  # `main` has seen to it
    arguments |= {name: value for name, value in files["wildcards"].items() if name in accepted}

    @cache
    def identity() -> str:
        return digest([step, [sha256(Path(path)) for path in _paths(files["inputs"])]])

    checkpoints = CHECKPOINTS / digest(files["outputs"])
    with resumable(checkpoints, identity, tidy=first), ExitStack() as staging:
        arguments |= _each(files["inputs"], _location)
        if first:
            tries = staging.enter_context(counting_tries(checkpoints, identity, started))
            arguments |= _each(outputs, lambda path: staging.enter_context(atomic(_location(path))))
        else:
            scrap = Path(staging.enter_context(tempfile.TemporaryDirectory(prefix="pellucid-")))
            arguments |= _each(outputs, lambda path: scrap / _location(path).name)
        outcome = validate_call(run)(**arguments) or Outcome()

    seconds = time.monotonic() - clock
    logger.info("done in %.0f s", seconds)
    if record is not None and first:
        threads = int(os.environ.get("OMP_NUM_THREADS", machine.cores()))
        hardware, memory = machine.describe_hardware(), machine.peak_memory_mb()
        began = datetime.fromtimestamp(tries.first_started, UTC).isoformat(timespec="seconds")
        cost = Cost(began, round(tries.earlier_seconds + seconds, 1), memory, threads, hardware, *origin)
        hashes = {path: sha256(Path(path)) for path in _paths(outputs)}
        inputs = _paths(files["inputs"])
        with atomic(Path(record)) as staged:
            write_json(
                staged,
                JobRecord(_name(record), step["settings"], step["code"], data, inputs, hashes, outcome, cost),
            )


def _checked_hash(raw: Path, catalogued: str) -> str:
    found, in_catalogue = sha256(raw), "/".join(raw.parts[3:])  # What follows data/downloads/<preset>
    if found != (expected := expected_hash(in_catalogue, catalogued, found)):
        raise InputError(
            f"{raw} has changed: its SHA-256 should be {expected}. If it was downloaded, delete it and run "
            f"`snakemake --cores 8 corpora`.{about_first_hash(in_catalogue, catalogued)}"
        )
    return found


def _import_step(module: str) -> ModuleType:
    """Torch and transformers make many objects that never die. Sparing them the collector saves over a second a job."""
    gc.disable()
    try:
        step = import_module(module)
        if "transformers" in sys.modules:
            import_module("transformers.modeling_utils")  # It would load with the first model
        return step
    finally:
        gc.freeze()
        gc.enable()


def _location(path: str) -> Path:
    """Rules name a saved model by its manifest, since Snakemake cannot checksum a folder. Steps get the folder."""
    return Path(path).parent if Path(path).name == MANIFEST else Path(path)


def _each(files: Files, change: Callable[[str], Path]) -> dict[str, Path | list[Path]]:
    return {
        name: change(paths) if isinstance(paths, str) else [change(path) for path in paths]
        for name, paths in files.items()
    }


def _paths(files: Files) -> list[str]:
    return [path for paths in files.values() for path in ([paths] if isinstance(paths, str) else paths)]


def _name(record: str) -> str:
    """`sst2/train`, from results/cpu/selfexplain/jobs/sst2/train.json."""
    return record.partition("/jobs/")[2].removesuffix(".json")


def _load(arguments: list[str]) -> None:
    _import_step(json.loads(arguments[0])["module"])


def _run(arguments: list[str], first: bool = True) -> int:
    step, files = map(json.loads, arguments)
    action = ".".join(name for name in step["module"].split(".") if name not in UNSAID)
    label = " ".join([action, *(Path(value).name for value in files["wildcards"].values() if value)])
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"[{label}] %(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if first else logging.ERROR)
    logger.propagate = False
    try:
        run_job(step, files, first=first)
    except PellucidError as error:
        logger.error("Error: %s", error)
        return 2
    return 0


def main() -> None:
    os.environ |= {"PELLUCID_PROGRESS": "lines", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    # Torch's profiler prints an ERROR about a missing GPU, even when it profiles the CPU alone.
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")
    machine.keep_freed_memory()
    machine.limit_kernel_caches()
    if sys.argv[1] == "--serve":
        return forking.serve(int(sys.argv[2]), _load, _run)
    arguments = sys.argv[1:]
    step, files = map(json.loads, arguments)
    with gpus.own_gpus(files.get("gpus", 0)):
        if (devices := step["settings"].get("devices", 1)) > 1:
            from pellucid.pipeline.launching import launch

            sys.exit(launch(devices, _run, arguments))
        status = forking.delegate(arguments)
        sys.exit(_run(arguments) if status is None else status)


if __name__ == "__main__":
    main()
