"""Fills in what all rules share, so that each has only to say its inputs, its outputs and its step.

A rule `rcmd_train` whose first output has the wildcards `encoder` and `seed` gets

    log:     logs/<preset>/rcmd/{encoder}/seed_{seed}/train.log
    output:  record=results/<preset>/rcmd/jobs/{encoder}/seed_{seed}/train.json

the threads and resources of its step's kind, and its paper's priority. Snakemake has no setting for this, so its
version is pinned and the scenarios in tests/workflow guard the names used here.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from pellucid.pipeline.needs import count_gpus, needs
from pellucid.pipeline.plan import PAPERS, Plan, Step

FOLDER_NAMES = {"seed": "/seed_{seed}", "shard": "/shard_{shard}", "repeat": "{repeat}", "other": "{other}"}
"""Other wildcards are folders as they are. A `repeat` or an `other` is empty, or a folder with its slash."""


def complete_rules(workflow: Any, plan: Plan) -> None:
    """From here on, complete every rule that has a `step` among its params. Other rules stay as they are."""
    define = workflow.rule

    def rule(name: str = "", **place: Any) -> Callable[[Any], Any]:
        def complete(written: Any) -> Any:
            if written.params and isinstance(step := written.params[1].get("step"), Step):
                _complete(workflow, plan, written, written.name or name, step)
            return define(name or None, **place)(written)

        return complete

    workflow.rule = rule


def _complete(workflow: Any, plan: Plan, rule: Any, name: str, step: Step) -> None:
    gpus = count_gpus(step.kind, plan.preset, plan.params.devices)
    rule.params[1].update(
        step=step.identity, files=lambda wildcards, input, output: _files(wildcards, input, output, gpus)
    )
    rule.threads = 1 if step.kind == "light" else plan.threads
    rule.priority = 10 * _turn(name) + (rule.priority or 0)  # A rule's own orders the jobs within its paper
    if not rule.localrule:
        rule.resources = ((), needs(step.kind, plan.preset, plan.params.devices))
    if not rule.log:  # A download names its own log, and leaves no record
        first_output = next(iter(rule.output.kwpaths.values()))
        wildcards = re.findall(r"{(\w+)}", first_output if isinstance(first_output, str) else first_output[0])
        paper = next(folder for folder in (*plan.experiments, "report") if name.startswith(f"{folder}_"))
        action = name.removeprefix(f"{paper}_")
        folders = "".join(FOLDER_NAMES.get(wildcard, f"/{{{wildcard}}}") for wildcard in wildcards)
        job = f"{folders}/{action}".removeprefix("/")
        rule.output.kwpaths["record"] = f"{plan.results}/{paper}/jobs/{job}.json"
        workflow.log(f"{plan.logs}/{paper}/{job}.log")(rule)


def _turn(name: str) -> int:
    """Downloads come first, and then one paper after another, so that a long run gives each table early.

    The higher, the sooner.
    """
    last_to_first = ["download", *PAPERS][::-1]
    return next((place for place, start in enumerate(last_to_first, 1) if name.startswith(f"{start}_")), 0)


def _files(wildcards: Any, input: Any, output: Any, gpus: int) -> str:
    named = {"wildcards": wildcards, "inputs": input, "outputs": output}
    return json.dumps({kind: dict(values.items()) for kind, values in named.items()} | ({"gpus": gpus} if gpus else {}))
