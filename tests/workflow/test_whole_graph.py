import json
import re
import shlex

import pytest
from ruamel.yaml import YAML

from pellucid.pipeline.params import PRESETS


def test_every_preset_plans_the_same_rules(checkout):
    plans = [
        checkout.jobs("snakemake", "--cores", "8", "--dry-run", "--forceall", "--config", f"preset={preset}")
        for preset in PRESETS
    ]
    sample, cpu, paper = ({rule for rule in plan if not rule.startswith("download_")} for plan in plans)
    built, official = (
        {"aoa_books", "aoa_tag", "aoa_tagged", "aoa_questions"},
        {"aoa_official_questions", "aoa_official_text"},
    )
    assert paper == cpu - built | official
    assert sample == cpu >= {"selfexplain_train", "rcmd_train", "focus_train", "aoa_tune", "report_page"}
    assert plans[0] == sample  # The sample downloads nothing


@pytest.mark.parametrize("paper", ["selfexplain", "rcmd", "focus", "aoa"])
def test_a_papers_dvc_stage_lists_every_param_that_its_rules_read(checkout, paper):
    commands = checkout.run("snakemake", paper, "--cores", "8", "--dry-run", "--forceall", "--printshellcmds")
    steps = [shlex.split(line)[0] for line in re.findall(r" -m pellucid.pipeline.job (.*)", commands)]
    read = {key.partition(".")[0] for step in steps for key in json.loads(step)["settings"]}
    assert read == set(YAML().load(checkout.read("dvc.yaml"))["stages"][paper]["do"]["params"])
