"""Long work that carries on after a kill.

Inside `resumable`, each long loop is given a place for its checkpoints, by its turn. The same work run again reaches
the same loops in the same order, and each goes on from what it finds there. Outside it, nothing is written.
"""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from pellucid.display.progress import Progress
from pellucid.errors import InputError
from pellucid.files import atomic, read_jsonl, write_jsonl

T = TypeVar("T")
R = TypeVar("R")

logger = logging.getLogger(__name__)

_places: ContextVar[Iterator[Path] | None] = ContextVar("places", default=None)


@contextmanager
def resumable(folder: Path, identity: Callable[[], str], *, tidy: bool = True) -> Iterator[None]:
    """Keep checkpoints in `folder` until the block succeeds.

    `identity` gives a digest of all that decides the results. Checkpoints that were left under another are deleted.
    Of processes that share the folder, only one should `tidy` it away.
    """

    def places() -> Iterator[Path]:
        run_folder = folder / identity()
        for other in set(folder.glob("*")) - {run_folder}:
            shutil.rmtree(other, ignore_errors=True)
        yield from (run_folder / str(turn) for turn in count())

    token = _places.set(places())
    try:
        yield
    finally:
        _places.reset(token)
    if tidy:
        shutil.rmtree(folder, ignore_errors=True)


def next_place() -> Path | None:
    """A folder for one loop's checkpoints, which may not exist yet."""
    return None if (places := _places.get()) is None else next(places)


def map_in_blocks(
    function: Callable[[Sequence[T]], Sequence[R]],
    items: Sequence[T],
    kind: Any,
    *,
    block: int,
    description: str,
    shard: int = 0,
    shards: int = 1,
) -> Iterator[R]:
    """The results, of the type `kind`, for one shard of the items. Each finished block is a checkpoint.

    A model's last digits depend on what shares its batch. Blocks are the same however many shards there are, so the
    shards' results, one after another, are exactly those of one job.
    """
    starts, place = range(0, len(items), block), next_place()
    shard_starts = starts[len(starts) * shard // shards : len(starts) * (shard + 1) // shards]
    kept = {start: place / f"{start}.jsonl" for start in shard_starts} if place else {}
    if done := sum(path.exists() for path in kept.values()):
        logger.info("%s: resuming after %d of %d blocks", description, done, len(shard_starts))

    def results(start: int) -> Sequence[R]:
        if start in kept and kept[start].exists():
            try:
                return read_jsonl(kept[start], kind)
            except InputError:
                logger.warning("The checkpoint %s is damaged, so its work is done again.", kept[start])
        rows = function(items[start : start + block])
        if start in kept:
            with atomic(kept[start]) as staged:
                write_jsonl(staged, rows)
        return rows

    with Progress(description, sum(min(block, len(items) - start) for start in shard_starts)) as progress:
        for start in shard_starts:
            yield from results(start)
            progress.advance(steps=min(block, len(items) - start))
