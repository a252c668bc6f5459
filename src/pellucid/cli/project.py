"""`pellucid init` and `pellucid ui`: the pipeline, for those who installed the package."""

import shlex
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pellucid.errors import InputError, SetupError

FILES = [
    *("Snakefile", "params.yaml", "dvc.yaml", "workflow", "profiles", "data/catalogue.tsv", "data/sample"),
    *("scripts/build_kenlm.sh", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"),
]
"""pyproject.toml puts the same ones in the wheel."""
EXTRA = "Install Pellucid again with its pipeline extra, such as pip install '.[pipeline]' in its checkout."


def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a project that runs the four papers' pipeline.

    \b
    Example:
      pellucid init study && cd study && snakemake --cores 8 --config preset=sample
    """
    package = Path(__file__).parents[1]
    source = package / "project" if (package / "project").is_dir() else package.parents[1]
    if present := [name for name in FILES if (folder / name).exists()]:
        raise InputError(f"{folder} already has {present[0]}. Choose a new folder.")
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (source / name).is_dir() else shutil.copy)(source / name, folder / name)
    if not shutil.which("git"):
        (folder / ".dvc/config.local").write_text("[core]\n    no_scm = true\n")
    elif subprocess.run(["git", "rev-parse"], cwd=folder, capture_output=True, check=False).returncode:
        subprocess.run(["git", "init", "--quiet"], cwd=folder, capture_output=True, check=True)
    print(f"Made {folder}. Its settings are in params.yaml. To run it on the bundled sample:\n")
    print(f"  cd {shlex.quote(str(folder))}\n  snakemake --cores 8 --config preset=sample")
    if not find_spec("snakemake"):
        print(f"\nSnakemake is not installed. {EXTRA}")


def ui(port: Annotated[int, Option(min=1, max=65535, metavar="N")] = 5000) -> None:
    """Compare this folder's runs in MLflow, on this machine alone.

    \b
    Example:
      pellucid ui --port 5001
    """
    if not find_spec("mlflow"):
        raise SetupError(f"MLflow is not installed. {EXTRA}")
    from pellucid.pipeline.ui import open_ui

    open_ui(port)
