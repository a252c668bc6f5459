"""`pellucid init`, `ui` and `diff`: making a project, and comparing its runs."""

import os
import shlex
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pellucid.errors import InputError, SetupError
from pellucid.pipeline.project import FILES, copy_project_file, is_project, nearest_folder

EXTRA = "Install Pellucid again with its pipeline extra, such as pip install '.[pipeline]' in its checkout."


def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    upgrade: Annotated[
        bool, Option("--upgrade", help="Give a project of the first release today's rules, even if you edited its own.")
    ] = False,
) -> None:
    """Make a project that runs the four papers' pipeline.

    \b
    Example:
      pellucid init study && cd study && snakemake --cores 8 --config preset=sample
    """
    if upgrade:
        from pellucid.pipeline.upgrade import upgrade_project

        print(upgrade_project(folder))
        return
    if present := [name for name in FILES if (folder / name).exists()]:
        raise InputError(f"{folder} already has {present[0]}. Choose a new folder.")
    for name in FILES:
        copy_project_file(name, folder)
    if not shutil.which("git"):
        (folder / ".dvc/config.local").write_text("[core]\n    no_scm = true\n")
    elif subprocess.run(["git", "rev-parse"], cwd=folder, capture_output=True, check=False).returncode:
        subprocess.run(["git", "init", "--quiet"], cwd=folder, capture_output=True, check=True)
    print(f"Made {folder}. Its settings are in params.yaml. To run it on the bundled sample:\n")
    print(f"  cd {shlex.quote(str(folder))}\n  snakemake --cores 8 --config preset=sample")
    if not find_spec("snakemake"):
        print(f"\nSnakemake is not installed. {EXTRA}")


def ui(port: Annotated[int, Option(min=1, max=65535, metavar="N")] = 5000) -> None:
    """Compare this project's runs in MLflow, on this machine alone.

    \b
    Example:
      pellucid ui --port 5001
    """
    if not find_spec("mlflow"):
        raise SetupError(f"MLflow is not installed. {EXTRA}")
    from pellucid.pipeline.ui import open_ui

    # `pellucid train` keeps a store in a folder that is no project.
    os.chdir(nearest_folder(lambda folder: is_project(folder) or (folder / "mlflow/mlflow.db").is_file()) or ".")
    open_ui(port)


def diff(
    revisions: Annotated[
        list[str] | None,
        Argument(metavar="[REV]...", help="Commits, DVC experiments or 'workspace'. Each is set against the first."),
    ] = None,
    preset: Annotated[str | None, Option(metavar="NAME", help="By default, the last revision's.")] = None,
    system: Annotated[list[str] | None, Option(metavar="NAME", help="Only this row. It can be repeated.")] = None,
    metric: Annotated[list[str] | None, Option(metavar="NAME", help="Only this metric. It can be repeated.")] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Also plot the changes, in one self-contained page.")
    ] = None,
) -> None:
    """Show the changed params, and each affected figure's paired difference.

    With no revision, the workspace is compared with HEAD, and with one revision, with that.

    \b
    Examples:
      pellucid diff
      pellucid diff HEAD cold warm --metric spearman --html sweep.html
    """
    if not find_spec("dvc"):
        raise SetupError(f"DVC is not installed. {EXTRA}")
    if (project := nearest_folder(is_project)) is None:
        raise InputError("Neither this folder nor any above it is a project, with a Snakefile and a params.yaml.")
    from pellucid.diff.changes import compare
    from pellucid.diff.text import lines

    found = compare(project, revisions or [], preset, system or [], metric or [])
    print("\n".join(lines(found)))
    if html is not None:
        from pellucid.diff.page import write_page

        write_page(html, found)
