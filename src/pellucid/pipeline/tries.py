"""A job's time over all its tries, so that one that resumes after a kill does not seem faster than it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import atomic, read_json, write_json


@dataclass(frozen=True)
class Tries:
    """Its times are POSIX timestamps, as those of files are."""

    first_started: float
    last_started: float
    earlier_seconds: float = 0
    """Each earlier try counts up to its last checkpoint, since what it did after that is done again."""


@contextmanager
def counting_tries(checkpoints: Path, identity: Callable[[], str], started: float) -> Iterator[Tries]:
    """Note a try beside its `checkpoints` until the block succeeds. They and `identity` are those of `resumable`."""
    note = checkpoints.with_suffix(".json")
    tries = Tries(started, started)
    if saved := _last_saved(checkpoints, identity):
        with suppress(InputError):  # A lost or damaged note must not stop the job
            before = read_json(note, Tries)
            tries = Tries(before.first_started, started, before.earlier_seconds + max(saved - before.last_started, 0))
    with atomic(note) as staged:
        write_json(staged, tries)
    yield tries
    note.unlink(missing_ok=True)


def _last_saved(checkpoints: Path, identity: Callable[[], str]) -> float | None:
    """The time of the latest checkpoint that this try can use."""
    if not checkpoints.is_dir():
        return None
    return max((path.stat().st_mtime for path in (checkpoints / identity()).rglob("*") if path.is_file()), default=None)
