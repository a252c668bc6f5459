SAMPLE = ("--config", "preset=sample")


def test_one_presets_run_does_not_disturb_anothers(project):
    assert "rcmd_train" in project.snakemake(*SAMPLE)
    assert project.run("git", "status", "--porcelain") == ""
    assert project.pending() == set()

    # This puts the workspace back to dvc.lock, which has never heard of the sample's results.
    project.run("dvc", "checkout", "--force", "--allow-missing")
    assert project.pending(*SAMPLE) == set()

    project.set("preset", "sample")
    assert project.jobs("dvc", "repro", "rcmd") == set()
    assert "rcmd@cpu" in project.read("dvc.lock")
    assert project.pending("--config", "preset=cpu") == set()


def test_dvc_does_not_tidy_away_the_preset_that_params_yaml_left(project):
    project.append("src/pellucid/rcmd/baselines.py", "EDITED = True\n")
    project.snakemake()
    project.set("preset", "sample")
    project.run("dvc", "checkout", "--force", "--allow-missing")
    assert project.pending("--config", "preset=cpu") == set()
