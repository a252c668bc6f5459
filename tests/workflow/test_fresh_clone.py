import pytest


def test_a_clone_that_pulls_has_nothing_to_do(project, retraining, tmp_path):
    project.run("dvc", "remote", "add", "--default", "storage", str(tmp_path / "remote"))
    project.run("dvc", "push")
    project.commit()
    clone = project.clone()
    clone.environment = clone.environment | {"PELLUCID_MIRROR": str(tmp_path / "nowhere")}
    clone.run("dvc", "pull", "corpora", "rcmd")
    assert clone.snakemake() == set()
    (clone.folder / "results/cpu/rcmd/pairs/stsb/test.jsonl").touch()  # A pull writes files in no particular order
    assert clone.pending() == set()
    assert clone.read("data/downloads/cpu/stsb/sts-dev.csv") == project.read("data/downloads/cpu/stsb/sts-dev.csv")
    clone.set("rcmd.temperature", 0.5)
    assert clone.pending() == retraining


@pytest.mark.slow
def test_a_clone_with_no_remote_runs_everything_and_gets_the_same_table(project):
    clone = project.clone()
    assert {"download_stsb", "rcmd_triplets", "rcmd_train", "rcmd_tables"} <= clone.jobs("dvc", "repro", "rcmd")
    assert clone.read("reports/cpu/rcmd.csv") == project.read("reports/cpu/rcmd.csv")
    assert clone.pending() == set()
