"""The first thing that a Snakefile of the first release calls. It also imports `PAPERS` and `splits` from `plan`."""

import os
import sys
from pathlib import Path
from typing import Any, NoReturn

import pellucid
from pellucid.errors import SetupError
from pellucid.pipeline.lifecycle import without_traceback
from pellucid.pipeline.upgrade import BACKUP, RULES, edited, upgrade_project


def prepare(workflow: Any) -> NoReturn:
    """Upgrade the project if its rules are as they were released, and start the same command again."""
    command = [sys.executable, *sys.orig_argv[1:]]
    with without_traceback():
        if changed := edited(Path(), RULES):
            raise SetupError(
                f"This project's rules are those of an earlier Pellucid, and you have edited {', '.join(changed)}, so "
                "nothing was run or changed. Run `pellucid init --upgrade .` to take today's rules, which keeps your "
                f"params, data and results, and saves your rules in {BACKUP}/. A method of your own can then come back "
                "through `own_systems` in params.yaml, and a rule of your own at the end of the Snakefile."
            )
        if workflow.output_settings.dryrun:
            print("This project will be upgraded when it next runs. Today's rules would do this:", file=sys.stderr)
            command += ["--snakefile", pellucid.WORKFLOW]
        else:
            print(upgrade_project(Path()), file=sys.stderr)
    sys.stderr.flush()
    os.execv(sys.executable, command)
