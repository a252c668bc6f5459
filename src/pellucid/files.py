"""Writing files whole or not at all, hashing them, and typed JSON Lines."""

import errno
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from pellucid.errors import InputError, SetupError

T = TypeVar("T")

PARTIAL = ".partial-"
CHECKPOINTS = ".checkpoints"
MANIFEST = "pellucid.json"
"""The file that describes a saved model, and holds the hash of every other file in its folder."""


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or folder, which replaces `path` only if the block succeeds."""
    with _naming_a_full_disk(path):
        if is_fixed(path):
            yield from _in_place(path)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=f"{PARTIAL}{path.name}-", dir=path.parent))
        written, old = staging / path.name, staging / f"{path.name}.old"
        try:
            yield written
            if written.is_dir() and path.is_dir():
                path.rename(old)
            written.replace(path)
        finally:
            if old.exists() and not path.exists():
                old.rename(path)
            shutil.rmtree(staging)


def is_fixed(path: Path) -> bool:
    """Whether it exists and cannot be renamed: it is mounted, like a Docker volume, or its parent is read-only."""
    if not path.exists():
        return False
    from psutil import disk_partitions  # `Path.is_mount` misses a folder that is mounted from the same disk

    path = path.resolve()
    return not os.access(path.parent, os.W_OK) or any(disk.mountpoint == str(path) for disk in disk_partitions(True))


def _in_place(path: Path) -> Iterator[Path]:
    """A file is copied over, and a folder's contents are exchanged. Either happens only once the new one is whole."""
    with tempfile.TemporaryDirectory(prefix=PARTIAL, dir=path if path.is_dir() else None) as name:
        written, old = Path(name, "new"), Path(name, "old")
        yield written
        if not path.is_dir():
            shutil.copyfile(written, path)
            return
        old.mkdir()
        kept = {Path(name).name, CHECKPOINTS, "lost+found"}
        moves = [(entry, old / entry.name) for entry in path.iterdir() if entry.name not in kept]
        moves += [(entry, path / entry.name) for entry in written.iterdir()]
        with ExitStack() as undo:
            for source, destination in moves:
                source.rename(destination)
                undo.callback(destination.rename, source)
            undo.pop_all()


@contextmanager
def _naming_a_full_disk(path: Path) -> Iterator[None]:
    """Safetensors and tokenizers raise errors of their own, in which only the system's words tell the cause."""
    try:
        yield
    except Exception as error:
        for cause in map(os.strerror, (errno.ENOSPC, errno.EDQUOT)):
            if cause in str(error) and not isinstance(error, InputError):
                shown = Path(*(part for part in path.parts if not part.startswith(PARTIAL)))
                raise SetupError(f"Cannot write {shown}: {cause}. Free some space, and run it again.") from error
        raise


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_folder(folder: Path) -> dict[str, str]:
    """The SHA-256 of every file under `folder`, by relative path."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path) for path in files}


def read_text(path: Path, encoding: str = "UTF-8") -> str:
    """A file's text, without a byte order mark and with every line ending as a newline."""
    try:
        return path.read_text(encoding=encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not {encoding}: bad byte at position {error.start}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def read_lines(path: Path, encoding: str = "UTF-8") -> list[str]:
    """Split at newlines alone: `splitlines` also cuts at characters that corpora use inside a row."""
    text = read_text(path, encoding)
    return text.removesuffix("\n").split("\n") if text else []


def describe(error: ValidationError) -> str:
    """The first problem of a failed validation, in a few words. A newer format comes first, as it causes the rest."""
    problem = min(error.errors(), key=lambda details: details["loc"] != ("format_version",))
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]


def read_json(path: Path, kind: type[T]) -> T:
    try:
        return TypeAdapter(kind).validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}.") from None


def write_json(path: Path, value: object) -> None:
    path.write_bytes(to_json(value, indent=2) + b"\n")


def read_jsonl(path: Path, kind: type[T]) -> list[T]:
    adapter = TypeAdapter(kind)
    rows = []
    for number, line in enumerate(_each_line(path), start=1):
        try:
            if line.strip():
                rows.append(adapter.validate_json(line))
        except ValidationError as error:
            raise InputError(f"{path}, line {number}: {describe(error)}.") from None
    return rows


def _each_line(path: Path) -> Iterator[str]:
    """One at a time, since a full corpus as one string takes up to four times its file's size."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from file
    except (UnicodeDecodeError, OSError):
        read_text(path)  # It names the cause, and a bad byte's place in the whole file
        raise


def write_jsonl(path: Path, rows: Iterable[object]) -> None:
    with path.open("wb") as file:
        file.writelines(to_json(row) + b"\n" for row in rows)
