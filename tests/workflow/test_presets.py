import csv

import pytest

SAMPLE = ("--config", "preset=sample")


@pytest.mark.slow
def test_one_presets_run_does_not_disturb_anothers_and_dvc_compares_under_it_too(project):
    assert "rcmd_train" in project.snakemake(*SAMPLE)
    assert project.run("git", "status", "--porcelain") == "?? reports/sample/\n"
    assert project.pending() == set()

    # This puts the workspace back to dvc.lock, which has never heard of the sample's results.
    project.run("dvc", "checkout", "--force", "--allow-missing")
    assert project.pending(*SAMPLE) == set()

    project.set("preset", "sample")
    assert project.jobs("dvc", "repro", "rcmd") == set()
    assert "rcmd@cpu" in project.read("dvc.lock")
    assert project.pending("--config", "preset=cpu") == set()

    project.commit()
    table = project.read("reports/sample/rcmd.csv")
    project.run("dvc", "exp", "run", "rcmd", "--name", "loose", "-S", "rcmd.alignment.threshold=0.1")
    assert project.read("reports/sample/rcmd.csv") != table
    assert "sample_alignments.aligner.alignment_f1" in project.run("dvc", "metrics", "diff")
    shown = {row["Experiment"]: row for row in csv.DictReader(project.run("dvc", "exp", "show", "--csv").splitlines())}
    assert float(shown["loose"]["sample_alignments.aligner.alignment_f1"]) > 0
    project.run("dvc", "plots", "diff", "--targets", "reports/sample/rcmd.curves.csv")
    assert all(text in project.read("dvc_plots/index.html") for text in ("train/loss", "HEAD", "workspace"))
    project.run("git", "checkout", "HEAD", "--", ".")
    project.run("dvc", "checkout", "--force", "--allow-missing")
    assert (project.read("reports/sample/rcmd.csv"), project.pending()) == (table, set())


def test_dvc_does_not_tidy_away_the_preset_that_params_yaml_left(project):
    project.append("src/pellucid/rcmd/baselines.py", "EDITED = True\n")
    project.snakemake()
    project.set("preset", "sample")
    project.run("dvc", "checkout", "--force", "--allow-missing")
    assert project.pending("--config", "preset=cpu") == set()
