"""Saved models: a folder that can be moved, of safetensors and JSON, described by a manifest."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pellucid.errors import InputError
from pellucid.files import CHECKPOINTS, MANIFEST, PARTIAL, atomic, describe, hash_folder, read_json, sha256, write_json

Config = TypeVar("Config", bound=BaseModel)

FORMAT_VERSION = 1


@dataclass(frozen=True)
class _Version:
    format_version: int


@dataclass(frozen=True)
class _Manifest(_Version):
    kind: str
    config: dict[str, Any]
    files: dict[str, str]


@contextmanager
def saving(folder: Path, kind: str, config: BaseModel) -> Iterator[Path]:
    """Yield a folder to write a model's files in. It replaces `folder` once it is whole."""
    require_replaceable(folder)
    with atomic(folder.resolve()) as staged:
        staged.mkdir()
        yield staged
        manifest = _Manifest(FORMAT_VERSION, kind, config.model_dump(mode="json"), hash_folder(staged))
        write_json(staged / MANIFEST, manifest)


def open_saved(folder: Path, kind: str, config: type[Config]) -> Config:
    """Check that `folder` holds a whole model of this kind, and return its configuration."""
    manifest = _read_manifest(folder)
    if manifest.kind != kind:
        raise InputError(f"{folder} holds a model of the kind {manifest.kind!r}, not {kind!r}.")
    for name, digest in manifest.files.items():
        if not (folder / name).is_file():
            raise InputError(f"The model in {folder} is incomplete: {name} is missing.")
        if sha256(folder / name) != digest:
            raise InputError(f"The model in {folder} is damaged: {name} has changed since it was saved.")
    try:
        return config.model_validate(manifest.config)
    except ValidationError as error:
        raise InputError(f"{folder / MANIFEST}: {describe(error)}.") from None


def is_saved(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def saved_kind(folder: Path) -> str:
    return _read_manifest(folder).kind


def _read_manifest(folder: Path) -> _Manifest:
    if not folder.exists():
        raise InputError(f"There is no folder {folder} to load a saved Pellucid model from.")
    if not is_saved(folder):
        raise InputError(f"{folder} is not a saved Pellucid model: it has no {MANIFEST}.")
    version = read_json(folder / MANIFEST, _Version).format_version
    if version > FORMAT_VERSION:
        raise InputError(
            f"The model in {folder} has format_version {version}, and this Pellucid reads up to "
            f"{FORMAT_VERSION}. Upgrade Pellucid."
        )
    return read_json(folder / MANIFEST, _Manifest)


def require_replaceable(folder: Path) -> None:
    """Refuse a place where saving a model would destroy something else."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise InputError(f"Cannot save a model as {folder}: that is a file.")
    model_files = {MANIFEST, *_read_manifest(folder).files} if is_saved(folder) else set()
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and name not in model_files and not name.startswith((PARTIAL, f"{CHECKPOINTS}/")):
            raise InputError(f"Saving a model in {folder} would delete {path}. Choose an empty folder.")
