"""What an edit would run again, in a copy of the project that shares the finished sample's results."""

import shutil

import pytest
from tests.workflow.conftest import copy_project

SAMPLE = ("--config", "preset=sample")


@pytest.fixture
def finished(root, environment, tmp_path):
    if not (root / "reports/sample/index.html").exists():
        pytest.skip("needs the sample's results: run `make run`")
    project = copy_project(root, tmp_path / "project", environment)
    shutil.copy(root / "data/catalogue.tsv", project.folder / "data")
    for name in ("results", "reports", "data/downloads"):
        (project.folder / name).symlink_to(root / name)
    return project


def test_a_new_attribution_method_runs_the_attributions_and_no_training(finished):
    finished.replace("src/pellucid/focus/attribution.py", 'Literal["loo", ', 'Literal["loo", "lime", ')
    declared = 'str, str]] = {\n    "loo"'
    finished.replace(
        "src/pellucid/experiments/focus/systems.py", declared, declared.replace("{", '{"lime": ("baseline", "", ""),')
    )
    assert finished.planned(*SAMPLE) == {
        "focus/sample_dialogues/seed_13/precision",
        *(f"focus/{step}" for step in ("tables", "track", "dial_figure", "examples")),
        "report/page",
    }


def test_a_new_classification_set_trains_on_that_set_alone(finished):
    folder = "src/pellucid/experiments/selfexplain"
    shutil.copy(finished.folder / folder / "steps/data/sample.py", finished.folder / folder / "steps/data/tweets.py")
    finished.append(
        f"{folder}/datasets.py", 'DATASETS["tweets"] = DataSet("selfexplain.data.tweets", bundled="reviews")\n'
    )
    finished.set("selfexplain.datasets.sample", ["sample_reviews", "tweets"])
    planned = finished.planned(*SAMPLE)
    assert "selfexplain/tweets/selfexplain/seed_13/train" in planned
    others = {job for job in planned if not job.startswith("selfexplain/tweets/")}
    assert others == {"selfexplain/tables", "selfexplain/track", "selfexplain/audit_figure", "report/page"}


def test_an_edit_to_the_reader_of_users_files_runs_nothing_without_such_a_file(finished):
    for path in (finished.folder / "src/pellucid/corpora/user_files").glob("*.py"):
        finished.append(path, "EDITED = True\n")
    assert finished.planned(*SAMPLE) == set()


@pytest.mark.parametrize(
    ("edit", "trained"),
    [
        (
            "selfexplain={model: {alpha: 0.5}}",
            {f"{name}/seed_13" for name in ("selfexplain", "gil_only", "k10", "input_concepts")},
        ),
        ("selfexplain={ablations: {mine: {model: {beta: 1}}}}", {"mine/seed_13"}),
        ("selfexplain={audit: {verify: 2}, deletion_head: {deletions: 2}}", set()),
        ("extra_seeds=[14]", {"selfexplain/seed_14", "simcse_avg/seed_14", "clrcmd/seed_14", "seed_14/focus_vectors"}),
    ],
)
def test_an_edited_param_retrains_only_the_systems_that_it_changes(finished, edit, trained):
    planned = finished.planned(*SAMPLE, edit)
    assert planned
    assert {"/".join(job.split("/")[-3:-1]) for job in planned if job.endswith("/train")} == trained
