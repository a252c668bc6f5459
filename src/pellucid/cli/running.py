"""Running a verb over its rows, a batch at a time, with each result sent to every output."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pellucid.cli.loading import quieten_libraries
from pellucid.corpora.user_files.grid import Row
from pellucid.errors import InputError
from pellucid.files import is_fixed
from pellucid.text.escaping import json_line

logger = logging.getLogger(__name__)

BATCH_CHARACTERS = 100_000
MOST_PRINTED = 20
"""When the results also go to a file, more than this are not printed."""

Verb = Callable[[Sequence[Row]], Sequence[Any]]


@dataclass(frozen=True)
class Outputs:
    verb: str
    json: bool
    html: Path | None
    csv: Path | None
    from_file: bool


def prepare(verb: str, json: bool, html: Path | None, csv: Path | None, source: Path | None) -> Outputs:
    require_new_files({"--html": html, "--csv": csv}, source)
    quieten_libraries()
    return Outputs(verb, json, html, csv, source is not None)


def require_new_files(by_option: Mapping[str, Path | None], source: Path | None) -> None:
    """Refuse, before the work, a file that cannot or must not be written."""
    taken = {} if source is None else {source.resolve(): "the input"}
    for option, path in by_option.items():
        if path is not None:
            if path.resolve() in taken:
                raise InputError(f"{option} {path} would overwrite {taken[path.resolve()]}.")
            if path.exists() and not path.is_file():
                raise InputError(f"{option} {path} is not a plain file. Name one.")
            require_writable(path)
            taken[path.resolve()] = f"the file of {option}"


def require_writable(path: Path) -> None:
    if is_fixed(path):
        if not os.access(path, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        return
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you can write in.")


def run(rows: Sequence[Row], verb: Verb, outputs: Outputs, batch_size: int = 1) -> None:
    from pellucid.cli import terminal, writers
    from pellucid.display.progress import Progress
    from pellucid.selfexplain.overview import Overview

    files = [path for path in (outputs.html, outputs.csv) if path is not None]
    overview = Overview() if outputs.verb == "classify" and outputs.from_file else None
    printing = not outputs.json and not (files and len(rows) > MOST_PRINTED)
    batches = list(_batches(rows, batch_size))
    with ExitStack() as stack:
        sinks: list[Callable[[Any], None]] = [terminal.show] if printing else []
        if outputs.json:
            sinks.append(lambda result: print(json_line(result)))
        if overview is not None:
            sinks.append(overview.add)
        if outputs.html is not None:
            sinks.append(stack.enter_context(writers.page(outputs.html, outputs.verb, overview)))
        if outputs.csv is not None:
            sinks.append(stack.enter_context(writers.spreadsheet(outputs.csv, rows)))
        in_the_way = (printing or outputs.json) and sys.stdout.isatty()
        progress = Progress(outputs.verb, len(rows), hidden=in_the_way or len(batches) == 1)
        if batches[1:]:  # A single batch shows its own stages
            stack.enter_context(progress)
        for batch in batches:
            for row, result in zip(batch, _results(verb, batch), strict=True):
                if result.warning and not printing:
                    logger.warning("%s%s", f"{row.place}: " if row.place else "", result.warning)
                for sink in sinks:
                    sink(result)
            sys.stdout.flush()
            progress.advance(steps=len(batch))
    if overview is not None and not outputs.json:
        terminal.show_overview(overview)
    for path in files:
        logger.info("Wrote %d result%s to %s.", len(rows), "s" * (len(rows) > 1), path)


def _batches(rows: Sequence[Row], size: int) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells.values()))
        if len(batch) == size or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _results(verb: Verb, batch: Sequence[Row]) -> Sequence[Any]:
    """A batch that fails is tried a row at a time, to name the row."""
    if batch[1:]:
        with suppress(InputError):
            return verb(batch)
    results: list[Any] = []
    for row in batch:
        with row.named_in_errors(), _named_in_warnings(row):
            results += verb([row])
    return results


@contextmanager
def _named_in_warnings(row: Row) -> Iterator[None]:
    def name(record: logging.LogRecord) -> bool:
        if row.place and record.levelno >= logging.WARNING:
            record.msg, record.args = f"{row.place}: {record.getMessage()}", ()
        return True

    handlers = logging.getLogger("pellucid").handlers
    for handler in handlers:
        handler.addFilter(name)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(name)
