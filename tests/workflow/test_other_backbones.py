import shutil

import pytest


def planned(project):
    return {job.split("/")[1] for job in project.planned("rcmd") if job.endswith("/train")}


@pytest.mark.slow
def test_another_backbone_trains_its_own_two_systems_and_counts_by_its_content(project, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "other")
    project.set("rcmd.other_backbones", {"other": {"backbone": str(folder), "training": {"epochs": 2}}})
    assert planned(project) == {"other_simcse_avg", "other_clrcmd"}
    project.run("snakemake", "--cores", "8", "results/cpu/rcmd/jobs/other_clrcmd/seed_13/train.json")
    record = project.read("results/cpu/rcmd/jobs/other_clrcmd/seed_13/train.json")
    assert f'"backbone": "{folder}"' in record
    assert '"epochs": 2' in record
    assert planned(project) == {"other_simcse_avg"}
    (folder / "config.json").write_text((folder / "config.json").read_text() + "\n")
    assert planned(project) == {"other_simcse_avg", "other_clrcmd"}
