"""What every `pellucid train` does before and after its training: check the place, resume, save, report and track."""

import logging
import os
import shlex
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zlib import crc32

from pellucid.cli.loading import quieten_libraries
from pellucid.cli.running import require_writable
from pellucid.errors import InputError, SetupError
from pellucid.files import CHECKPOINTS, hash_folder, is_fixed, sha256
from pellucid.text.escaping import printable

if TYPE_CHECKING:
    from pellucid.training.trained import Trained

logger = logging.getLogger(__name__)

NEXT_STEP = {
    "classify": '"A new text."',
    "compare": '"One text." "Another."',
    "steer": '"A source with [[a highlight]]."',
    "answer": '--document "..." --query "A sentence with one XXXXX."',
}
MAIN_STAGE = {"classify": "classifier", "compare": "scorer", "steer": "vectors", "answer": "reader"}
"""Whose curves are `train/loss` and `dev/...`, as in the pipeline's runs."""


class TrainingRun:
    def __init__(self, verb: str, data: Path, out: Path, tracked: bool) -> None:
        from pellucid.models.saving import require_replaceable
        from pellucid.pipeline import machine

        require_replaceable(out)
        require_writable(out)
        machine.keep_freed_memory()
        machine.limit_kernel_caches()
        quieten_libraries()
        self.verb, self.data, self.out, self.tracked = verb, data, out, tracked
        self.started, self.clock = datetime.now(UTC), time.monotonic()

    def train(
        self,
        fit: Callable[..., "Trained[Any]"],
        *examples: object,
        findings: Callable[["Trained[Any]"], None] = lambda _: None,
        **options: object,
    ) -> None:
        """Until the model is saved, it has checkpoints. Of several processes, the first speaks and saves.

        `findings` prints what this verb has to say after its scores.
        """
        from pydantic_core import to_jsonable_python

        from pellucid.pipeline.fingerprint import code_digest, digest
        from pellucid.resuming import resumable
        from pellucid.training.processes import process_count, process_index

        def identity() -> str:
            model = Path(str(options.get("backbone")))
            weights = hash_folder(model) if model.is_dir() else None
            given = to_jsonable_python([examples, options])
            return digest([code_digest(fit.__module__), given, weights, process_count()])

        first, out = process_index() == 0, self.out.resolve()
        if not first:
            logging.getLogger("pellucid").setLevel(logging.ERROR)
        checkpoints = out / CHECKPOINTS if is_fixed(out) else out.with_name(f".{out.name}{CHECKPOINTS}")
        with self._only_training(checkpoints) if first else nullcontext(), resumable(checkpoints, identity, tidy=first):
            trained = fit(*examples, **options)
            if first:
                trained.model.save(self.out)
        if first:
            _print_scores(trained)
            findings(trained)
            self._finish(trained)

    @contextmanager
    def _only_training(self, checkpoints: Path) -> Iterator[None]:
        """A second training would delete the first's checkpoints, and then its model."""
        from filelock import FileLock, Timeout

        lock = FileLock(checkpoints / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"Another training is writing to {self.out}. Wait for it, or choose another --out."
            ) from None
        try:
            yield
        finally:
            (checkpoints / "lock").unlink(missing_ok=True)
            lock.release()
            with suppress(OSError):
                checkpoints.rmdir()  # If training left no checkpoint

    def _finish(self, trained: "Trained[Any]") -> None:
        print(
            printable(f"Saved. Try: pellucid {self.verb} --model {shlex.quote(str(self.out))} {NEXT_STEP[self.verb]}")
        )
        if self.tracked and find_spec("mlflow"):
            try:
                address = self._track(trained)
            except SetupError as error:
                logger.warning("The model is saved, but %s", str(error).partition("\n")[0])
            else:
                logger.info("Logged to MLflow, in the experiment train_%s. `pellucid ui` shows it.", self.verb)
                logger.info("Its model is %s.", address)

    def _track(self, trained: "Trained[Any]") -> str:
        """Returns where MLflow has the model."""
        import torch
        from pydantic_core import to_jsonable_python

        from pellucid.pipeline import machine
        from pellucid.pipeline.fingerprint import digest
        from pellucid.pipeline.nesting import flatten
        from pellucid.pipeline.records import Cost
        from pellucid.pipeline.runs import Run, curves_of
        from pellucid.pipeline.tracking import log_run_with_model, tracking_uri

        settings = flatten(to_jsonable_python(trained.settings)) | {"data": self.data, "out": self.out}
        if self.data.is_file():
            settings["sha256.data"] = sha256(self.data)
        metrics, names = {}, _metric_names({score.label for score in trained.scores if score.label is not None})
        for score in [*trained.scores, *trained.balanced_scores]:
            label = "" if score.label is None else f"/{names[score.label]}"
            metrics[f"dev/{score.system}/{score.metric}{label}"] = score.value
        curves = curves_of(trained.histories, last_stage=MAIN_STAGE[self.verb])
        seconds, started = time.monotonic() - self.clock, self.started.isoformat()
        hardware = machine.describe_hardware()
        cost = Cost(started, seconds, machine.peak_memory_mb(), torch.get_num_threads(), hardware, None, False)
        params = {key: str(value) for key, value in settings.items()}
        name = self.out.resolve().name
        run = Run(digest([started, params]), f"train_{self.verb}", name, params, metrics, curves, seconds, cost)
        store = "" if os.environ.get("MLFLOW_TRACKING_URI") else f", under MLFLOW_TRACKING_URI={tracking_uri()}"
        return log_run_with_model(run, self.out) + store


def _metric_names(labels: Collection[str]) -> dict[str, str]:
    """MLflow takes few characters in a name. The others become their code points, and a checksum keeps apart any
    labels that would still look alike."""
    names = {
        label: "".join(char if char.isalnum() or char in " -_" else f"_{ord(char):x}_" for char in label)[:200]
        for label in labels
    }
    uses = Counter(names.values())
    return {label: f"{name} {crc32(label.encode()):08x}" if uses[name] > 1 else name for label, name in names.items()}


def _print_scores(trained: "Trained[Any]") -> None:
    from pellucid.cli.tables import print_table

    scores, rows = trained.scores, defaultdict(list)
    overall = [score for score in scores if score.label is None]
    for score in [*overall, *trained.balanced_scores, *(score for score in scores if score.label is not None)]:
        name = "macro-F1" if score.metric == "macro_f1" else "all" if score.label is None else f"  {score.label}"
        rows[name, score.n].append(f"{score.value:.{2 if score.metric == 'perplexity' else 1}f}")
    systems = dict.fromkeys(score.system.replace("_", " ") for score in scores)
    chose = "" if trained.settings.get("frozen") else ", which also chose the checkpoint"
    print(f"\n{scores[0].metric.replace('_', ' ').capitalize()} on held-out examples{chose}")
    print_table(["", "held out", *systems], ([*start, *values] for start, values in rows.items()))
