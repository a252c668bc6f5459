"""A progress bar that stays readable beside other jobs and in a log."""

import logging
import os
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Self, TypeVar

from tqdm import tqdm

T = TypeVar("T")

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 20
_LAYOUT = "{desc} {percentage:3.0f}% |{bar:20}| {n_fmt}/{total_fmt} [{elapsed}, {remaining} left{postfix}]"


class Progress:
    """A live bar on a terminal. Elsewhere, or with PELLUCID_PROGRESS=lines, a logged bar now and then.

    Pipeline jobs use lines, because the live bars of parallel jobs would overwrite one another.
    """

    def __init__(self, description: str, total: int) -> None:
        self._description, self._total, self._done = description, total, 0
        self._started = self._shown = time.monotonic()
        live = sys.stderr.isatty() and os.environ.get("PELLUCID_PROGRESS") != "lines"
        self._bar = tqdm(desc=description, total=total, bar_format=_LAYOUT, delay=1) if live else None

    def advance(self, note: str = "") -> None:
        self._done += 1
        now = time.monotonic()
        if self._bar is not None:
            self._bar.set_postfix_str(note, refresh=False)
            self._bar.update()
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
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


def track(items: Sequence[T], description: str) -> Iterator[T]:
    with Progress(description, len(items)) as progress:
        for item in items:
            yield item
            progress.advance()
