"""Reproduces four papers. Settings are in params.yaml; docs/pipeline.md describes the targets."""

import os
import sys
from pathlib import Path

# Run this folder's code even if another copy is installed, as it is under `dvc exp run --temp`.
if (source := Path("src").resolve()).joinpath("pellucid").is_dir():
    sys.path.insert(0, str(source))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(source), os.environ.get("PYTHONPATH")]))

from pellucid.pipeline import hooks
from pellucid.pipeline.plan import PAPERS, splits

plan = hooks.prepare(workflow)

# Every rule runs one module of pellucid.pipeline.steps, with its progress on screen and in its log.
STEP = "{sys.executable:q} -m pellucid.pipeline.job {params.step:q} {params.files:q} 2>&1 | tee {log:q} >&2"

# Each rule file adds its jobs' records here, in the order of its table's rows.
JOBS = {}
# And the figures for the report, each named <paper>.<figure>.svg.
FIGURES = []

SHARDS = range(plan.params.shards)


wildcard_constraints:
    dataset=r"\w+",
    word_type=r"\w+",
    split="train|dev|test",
    paper=r"\w+",
    shard=r"\d+",


include: "workflow/rules/corpora.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/selfexplain.smk"
include: "workflow/rules/selfexplain_evidence.smk"
include: "workflow/rules/rcmd.smk"
include: "workflow/rules/rcmd_evidence.smk"
include: "workflow/rules/focus.smk"
include: "workflow/rules/focus_evidence.smk"
include: "workflow/rules/aoa_data.smk"
include: "workflow/rules/aoa.smk"
include: "workflow/rules/chart_parser.smk"
include: "workflow/rules/report.smk"


rule report:
    """Reproduce all four papers."""
    default_target: True
    input:
        [getattr(rules, paper).input for paper in PAPERS],
        rules.report_page.output,


onstart:
    hooks.start(workflow, plan)


onsuccess:
    hooks.finish(workflow, plan)
