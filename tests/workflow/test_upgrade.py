"""A project that the first release's `pellucid init` made, under today's package."""

import sqlite3
from contextlib import closing

import pytest
from tests.workflow.conftest import Project

from pellucid.files import hash_folder
from pellucid.pipeline.tables import read_scores


@pytest.fixture
def old(release, environment, tmp_path):
    """Its corpus cannot be downloaded again."""
    project = Project(release / "project", environment | {"PELLUCID_MIRROR": str(tmp_path / "nowhere")})
    project.run("git", "init")
    project.commit()
    return project


def contents(project, *names):
    return {name: hash_folder(project.folder / name) for name in names}


def run_ids(project):
    with closing(sqlite3.connect(project.folder / "mlflow/mlflow.db")) as store:
        return set(store.execute("select run_uuid from runs where lifecycle_stage = 'active'"))


def test_untouched_it_runs_by_the_same_command_and_keeps_everything(old):
    params, runs, kept = old.read("params.yaml"), run_ids(old), contents(old, "results", "reports")
    table = {score.key: score for score in read_scores(old.folder / "reports/cpu/rcmd.csv")}
    assert "rcmd_tables" in old.pending()
    assert old.run("git", "status", "--porcelain") == ""

    ran = old.jobs("dvc", "repro", "rcmd")
    assert "rcmd_tables" in ran
    assert "download_stsb" not in ran
    assert (old.read("params.yaml"), old.pending()) == (params, set())
    assert runs < run_ids(old)
    assert {name: hash_folder(old.folder / "before_upgrade" / name) for name in kept} == kept
    scores = {score.key: score for score in read_scores(old.folder / "reports/cpu/rcmd.csv")}
    assert scores.keys() >= table.keys()
    for key in [("stsb", "word_overlap", "spearman"), ("sample_alignments", "word_overlap", "alignment_f1")]:
        assert (scores[key].value, scores[key].low, scores[key].high) == (
            table[key].value,
            table[key].low,
            table[key].high,
        )
    assert "import pellucid\n" in old.read("Snakefile")
    assert "pellucid.pipeline" not in old.read("Snakefile") + old.read("dvc.yaml")


def test_edited_it_gets_a_message_and_loses_nothing(old):
    old.append("workflow/rules/rcmd.smk", "\nrule mine:\n    input: []\n")
    before = contents(old, "workflow", "results", "reports")
    output = old.run("snakemake", "rcmd", "--cores", "8", fails=True)
    assert "you have edited workflow/rules/rcmd.smk" in output
    assert "Traceback" not in output
    assert contents(old, *before) == before

    old.pellucid("init", "--upgrade", ".")
    assert "rule mine" in old.read("before_upgrade/workflow/rules/rcmd.smk")
    assert "rcmd_tables" in old.pending()
    assert "nothing to upgrade" in old.pellucid("init", "--upgrade", ".", fails=True)
