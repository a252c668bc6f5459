"""Upgrading a project that the first release's `pellucid init` made. Its rules import modules that have since moved."""

import hashlib
import os
import shutil
from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import read_text
from pellucid.pipeline.project import copy_project_file

RULES = {
    "Snakefile": "5f8a3caa1661566f",
    "workflow/rules/aoa.smk": "5b5ba5db9186cb1f",
    "workflow/rules/aoa_data.smk": "40060e3b66b8f5e9",
    "workflow/rules/chart_parser.smk": "34b953ea67319cd0",
    "workflow/rules/corpora.smk": "a9fcb52ced095d57",
    "workflow/rules/focus.smk": "1dc34e951c15becc",
    "workflow/rules/focus_evidence.smk": "b0214078548ae3c0",
    "workflow/rules/rcmd.smk": "7db85214f03c6f14",
    "workflow/rules/rcmd_evidence.smk": "366b1f0f256f9050",
    "workflow/rules/report.smk": "77a93bb93fabed22",
    "workflow/rules/selfexplain.smk": "403b4ad4242f5045",
    "workflow/rules/selfexplain_evidence.smk": "ac114c82855430b7",
    "workflow/rules/tables.smk": "2f1e3571540cee2a",
}
"""How the SHA-256 of each file began in that release."""
STAGES = {"dvc.yaml": "ca8345a755f25a75"}

BACKUP = "before_upgrade"


def edited(folder: Path, released: dict[str, str]) -> list[str]:
    def is_same(path: Path, start: str) -> bool:
        return path.is_file() and hashlib.sha256(read_text(path).encode()).hexdigest().startswith(start)

    return [name for name, start in released.items() if not is_same(folder / name, start)]


def upgrade_project(folder: Path) -> str:
    """Leaves params.yaml, the data, the results and MLflow's store as they are. Returns what to tell the user.

    The Snakefile is replaced once all else is saved, so an upgrade that is cut short can be run again.
    """
    snakefile, backup = folder / "Snakefile", folder / BACKUP
    if not snakefile.is_file() or "hooks.prepare" not in read_text(snakefile):
        raise InputError(f"{folder} is not a project of the first release, so there is nothing to upgrade.")
    backup.mkdir(exist_ok=True)
    (backup / ".gitignore").write_text("*\n")
    shutil.copy(snakefile, backup)
    for name in ("workflow/rules", "results", "reports"):
        if (folder / name).is_dir():
            shutil.copytree(folder / name, backup / name, copy_function=_link, dirs_exist_ok=True)

    if not edited(folder, STAGES):  # An edited one goes on working
        copy_project_file("dvc.yaml", folder)
    if not (folder / "examples/own_systems.py").exists():
        copy_project_file("examples/own_systems.py", folder)
    if (ignored := folder / ".gitignore").is_file():  # DVC compares only the tables that git has
        ignored.write_text(read_text(ignored).replace("\n/reports/sample/\n", "\n"), encoding="utf-8")
    copy_project_file("Snakefile", folder)
    for name in RULES.keys() - {"Snakefile"}:
        (folder / name).unlink(missing_ok=True)
    return (
        "This project was upgraded: its Snakefile now takes the rules from the installed Pellucid. The params, data, "
        "results and MLflow store are kept. Jobs will run again, as after any change to the code, so the old rules, "
        f"results and reports are also in {backup}/. Delete that when you no longer need it."
    )


def _link(source: str, destination: str) -> None:
    """A hard link takes no room, and stays as it is when a job replaces its file."""
    Path(destination).unlink(missing_ok=True)
    try:
        os.link(source, destination)
    except OSError:  # Some file systems have none
        shutil.copy2(source, destination)
