"""A project's own files, and where its folder is."""

import shutil
from collections.abc import Callable
from pathlib import Path

FILES = [
    *("Snakefile", "params.yaml", "dvc.yaml", "workflow", "profiles", "data/catalogue.tsv", "data/sample"),
    "examples/own_systems.py",
    *("scripts/build_kenlm.sh", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"),
]
"""pyproject.toml puts the same ones in the wheel."""


def copy_project_file(name: str, folder: Path) -> None:
    """From the installed package, or from the checkout that it runs in."""
    package = Path(__file__).parents[1]
    source = (package / "project" if (package / "project").is_dir() else package.parents[1]) / name
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / name)


def is_project(folder: Path) -> bool:
    return (folder / "Snakefile").is_file() and (folder / "params.yaml").is_file()


def nearest_folder(test: Callable[[Path], bool]) -> Path | None:
    """The current folder or the nearest one above it that passes the test."""
    return next(filter(test, [Path.cwd(), *Path.cwd().parents]), None)
