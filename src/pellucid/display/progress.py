"""A progress bar that stays readable beside other jobs and in a log."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self, TypeVar

from tqdm import tqdm

T = TypeVar("T")

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 20
_LAYOUT = "{desc} {percentage:3.0f}% |{bar:20}| {n_fmt}/{total_fmt} [{elapsed}, {remaining} left{postfix}]"
_this_thread = threading.local()


@dataclass(frozen=True)
class Stage:
    description: str
    done: int
    total: int


@contextmanager
def watched(watcher: Callable[[Stage], None]) -> Iterator[None]:
    """Within the block, this thread's progress goes to `watcher`, and not to the terminal."""
    _this_thread.watcher = watcher
    try:
        yield
    finally:
        del _this_thread.watcher


class Progress:
    """A live bar on a terminal. Elsewhere, or with PELLUCID_PROGRESS=lines, a logged bar now and then.

    Pipeline jobs use lines, because the live bars of parallel jobs would overwrite one another. Of nested bars, only
    the outermost shows.
    """

    def __init__(self, description: str, total: int, *, hidden: bool = False) -> None:
        self._nested = getattr(_this_thread, "has_bar", False)
        self._hidden = hidden or self._nested
        self._description, self._total, self._done = description, total, 0
        self._started = self._shown = time.monotonic()
        self._watcher: Callable[[Stage], None] | None = getattr(_this_thread, "watcher", None)
        shown = not (self._hidden or self._watcher)
        live = shown and sys.stderr.isatty() and os.environ.get("PELLUCID_PROGRESS") != "lines"
        self._bar = tqdm(desc=description, total=total, bar_format=_LAYOUT, delay=1) if live else None

    def advance(self, note: str = "", steps: int = 1) -> None:
        if self._hidden:
            return
        self._done += steps
        now = time.monotonic()
        if self._watcher:
            self._watcher(Stage(self._description, self._done, self._total))
        elif self._bar is not None:
            self._bar.set_postfix_str(note, refresh=False)
            self._bar.update(steps)
        elif now - self._shown >= SECONDS_BETWEEN_LINES or (self._done == self._total and self._shown > self._started):
            self._shown = now
            elapsed = now - self._started
            logger.info(
                tqdm.format_meter(
                    self._done,
                    self._total,
                    elapsed,
                    prefix=self._description,
                    bar_format=_LAYOUT,
                    postfix=note,
                )
            )

    def __enter__(self) -> Self:
        if self._watcher:
            self.advance(steps=0)
        _this_thread.has_bar = True
        return self

    def __exit__(self, *_: object) -> None:
        _this_thread.has_bar = self._nested
        if self._bar is not None:
            self._bar.close()


def track(items: Sequence[T], description: str) -> Iterator[T]:
    with Progress(description, len(items)) as progress:
        for item in items:
            yield item
            progress.advance()
