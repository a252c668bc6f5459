"""Old results are never recorded under new params."""

import shutil


def test_a_run_with_overrides_is_not_recorded_and_does_not_pass_for_params_yaml(project):
    lock = project.read("dvc.lock")
    assert "rcmd_tables" in project.snakemake("--config", "resamples=150")
    assert project.read("dvc.lock") == lock
    assert "rcmd_tables" in project.pending()
    project.run("dvc", "checkout", "--force", "rcmd")
    assert project.pending() == {"rcmd_tables", "rcmd_track"}  # The tables are git's, so DVC does not restore them


def test_a_run_that_may_have_skipped_stale_jobs_is_not_recorded(project):
    lock = project.read("dvc.lock")
    project.set("rcmd.temperature", 0.5)
    project.snakemake("--rerun-triggers", "mtime", "--forcerun", "rcmd_tables")
    project.snakemake("--forcerun", "rcmd_baselines", "--until", "rcmd_baselines")
    assert project.read("dvc.lock") == lock
    assert "rcmd_train" in project.pending()


def test_touching_cannot_pass_old_results_off_as_new(project):
    project.set("rcmd.temperature", 0.5)
    assert "Run without it" in project.run("snakemake", "rcmd", "--cores", "8", "--touch", fails=True)
    assert "rcmd_train" in project.pending()


def test_a_clone_with_edited_params_does_not_take_the_committed_table_for_its_own(project):
    clone = project.clone()
    clone.set("rcmd.temperature", 0.5)
    assert {"rcmd_train", "rcmd_tables"} <= clone.pending()


def test_a_table_that_is_not_the_results_own_is_written_again(project):
    table = project.read("reports/cpu/rcmd.csv")
    project.append("reports/cpu/rcmd.csv", "stsb,older,spearman,99,,,40,0,\n")
    assert "rcmd_tables" in project.snakemake()
    assert project.read("reports/cpu/rcmd.csv") == table


def test_results_without_their_provenance_are_refused(project):
    shutil.rmtree(project.folder / "results/cpu/rcmd/provenance")
    project.set("rcmd.temperature", 0.5)
    assert "without the record of how they were made" in project.run("dvc", "repro", "rcmd", fails=True)
    assert "temperature: 0.5" not in project.read("dvc.lock")
