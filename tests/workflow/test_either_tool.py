import re


def test_dvc_after_snakemake_does_nothing(project):
    assert project.jobs("dvc", "repro", "rcmd") == set()
    assert project.run("git", "status", "--porcelain") == ""


def test_an_edited_param_reruns_its_dependants_and_then_neither_tool_has_work(project, retraining):
    before = project.read("reports/cpu/rcmd.csv").splitlines()
    project.set("rcmd.temperature", 0.5)
    project.set("aoa.n_best", 3)
    project.set("rcmd.training.epochs.paper", 9)
    assert project.jobs("dvc", "repro", "rcmd") == retraining
    changed = set(project.read("reports/cpu/rcmd.csv").splitlines()) - set(before)
    assert {row.split(",")[1].split("_")[0] for row in changed} == {"simcse", "clrcmd"}
    assert "temperature: 0.5" in project.read("dvc.lock")
    assert project.snakemake() == set()

    compared = project.pellucid("diff")
    assert re.search(r"^rcmd.temperature +0.05 +0.5$", compared, re.M)
    assert re.search(r"^  clrcmd +spearman ", compared, re.M)
    assert "word_overlap" not in compared


def test_two_swapped_values_are_an_edit(project):
    project.set("seed", 1)
    project.set("data_seed", 13)
    assert "rcmd_train" in project.pending()  # It reads both
