import re
from itertools import groupby

import pytest

from pellucid.pipeline.params import PRESETS


@pytest.fixture(scope="module")
def whole_plan(checkout):
    return checkout.run("snakemake", "--cores", "8", "--dry-run", "--forceall")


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


def test_each_rule_asks_for_what_its_kind_needs_unless_the_user_says(checkout):
    command = ["snakemake", "rcmd", "--cores", "8", "--dry-run", "--forceall", "--config", "preset=paper"]
    planned = checkout.run(*command, "--set-resources", "rcmd_train:runtime=7", "--resources", "mem_mb=64000")
    resources = dict(re.findall(r"^rule (\w+):$.*?resources: (.*?)$", planned, re.M | re.S))
    assert {"gpu=1", "nodes=1", "mem_mb=48000", "runtime=7"} <= set(resources["rcmd_train"].split(", "))
    assert {"gpu=0", "runtime=240"} <= set(resources["rcmd_tables"].split(", "))
    assert re.search(r"Time: about \d+ \w+ on .* GPUs?\..*\n  Disk: about \d+ GB.*\n  GPU: 1 at least", planned)


def test_downloads_go_first_and_then_one_paper_after_another(whole_plan):
    found = re.findall(r"^(?:local)?rule ([a-z]+)_\w+:$(?:\n {4}.*)*?\n {4}priority: (\d+)$", whole_plan, re.M)
    ranked = sorted(set(found), key=lambda rule: -int(rule[1]))
    assert [start for start, _ in groupby(start for start, _ in ranked)] == [
        "download",
        "selfexplain",
        "rcmd",
        "focus",
        "aoa",
    ]


def test_a_job_that_should_start_early_waits_for_none_of_lower_priority(whole_plan):
    jobs = [
        {"rule": rule, **dict(re.findall(r"^ {4}(\w+): (.*)$", lines, re.M))}
        for rule, lines in re.findall(r"^(?:local)?rule (\w+):$((?:\n {4}.*)*)", whole_plan, re.M)
    ]
    makers = {path: job for job in jobs for path in job.get("output", "").split(", ") if path}
    waits = [(job, makers[path]) for job in jobs for path in job.get("input", "").split(", ") if path in makers]
    assert ("focus_chat_attribute", "focus_chat_cases") in {(job["rule"], maker["rule"]) for job, maker in waits}
    held_up = {job["rule"] for job, maker in waits if int(job.get("priority", 0)) > int(maker.get("priority", 0))}
    assert held_up == set()


def test_dvcs_stages_list_every_report_that_the_rules_write(checkout, whole_plan):
    written = set(re.findall(r"reports/cpu/([\w.]+)", whole_plan))
    assert written == set(re.findall(r"reports/\${item}/([\w.]+)", checkout.read("dvc.yaml")))


def test_a_paper_fetches_only_its_own_corpora(checkout):
    planned = checkout.jobs("snakemake", "aoa", "--cores", "8", "--dry-run", "--forceall")
    assert {rule for rule in planned if rule.startswith("download_")} == {"download_gutenberg", "download_cbt"}
