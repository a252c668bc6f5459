"""The whole workflow. A project's Snakefile includes this file, as `pellucid.WORKFLOW`."""

import sys

from pellucid.experiments.params import Params
from pellucid.pipeline import lifecycle
from pellucid.pipeline.plan import PAPERS, splits

# This checks params.yaml. It also has every rule with a `step` given its log, its record and its resources.
plan = lifecycle.prepare(workflow, Params)

# Every rule runs one step, with its progress on screen and in its log.
STEP = "{sys.executable:q} -m pellucid.pipeline.job {params.step:q} {params.files:q} 2>&1 | tee {log:q} >&2"
SHARDS = range(plan.params.shards)


wildcard_constraints:
    dataset=r"\w+",
    system=r"\w+",
    split="train|dev|test",
    seed=r"\d+",
    shard=r"\d+",
    # The end of a system's folder, where the system may be trained or not. An untrained one has no seed.
    repeat=r"(/seed_\d+)?",


include: "../pipeline/corpora.smk"
include: "../pipeline/tables.smk"
include: "selfexplain/rules.smk"
include: "rcmd/rules.smk"
include: "focus/rules.smk"
include: "focus/chat/rules.smk"
include: "aoa/rules.smk"
include: "chart_parser/rules.smk"
include: "../report/rules.smk"


rule report:
    """Reproduce all four papers."""
    default_target: True
    input:
        [getattr(rules, paper).input for paper in PAPERS],
        rules.report_page.output,


onstart:
    with lifecycle.without_traceback():
        check_kenlm()
        lifecycle.start(workflow, plan)


onsuccess:
    lifecycle.finish(workflow, plan)
