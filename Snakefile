"""Reproduces four papers. Settings are in params.yaml, and `snakemake --list-rules` describes the rules."""

import os
import sys
from pathlib import Path

# In a checkout, run its own code even if another copy is installed, as it is under `dvc exp run --temp`.
if (source := Path("src").resolve()).joinpath("pellucid").is_dir():
    sys.path.insert(0, str(source))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(source), os.environ.get("PYTHONPATH")]))

import pellucid


# The rules come with the package, so they are upgraded with it. Rules of your own can follow.
include: pellucid.WORKFLOW


workflow.default_target = "report"
