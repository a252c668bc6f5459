import fcntl
import re
import shutil

import pytest

from pellucid.models.devices import default_device
from pellucid.pipeline import machine


def test_bad_params_stop_a_run_before_any_job(project):
    project.set("focus.training.schedule", "cosine")
    output = project.run("snakemake", "--cores", "8", fails=True)
    assert "focus.training.schedule is 'cosine', but it should be 'linear' or 'constant'" in output
    assert "Traceback" not in output
    assert "rule " not in output


def test_a_failed_download_says_what_to_do(project, tmp_path):
    shutil.rmtree(project.folder / "data/downloads")
    project.environment["PELLUCID_MIRROR"] = str(tmp_path)
    output = project.run("snakemake", "--cores", "8", "corpora", fails=True)
    assert all(part in output for part in ("Cannot fetch", "PELLUCID_MIRROR", "preset=sample"))
    assert not list(project.folder.glob("data/downloads/cpu/stsb/*"))


def test_a_second_run_in_the_same_folder_is_refused_and_harms_nothing(project):
    with (project.folder / ".snakemake/pellucid.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "Another run" in project.run("snakemake", "rcmd", "--cores", "8", "--forceall", fails=True)
    assert project.pending() == set()


@pytest.mark.skipif(default_device().type != "cpu", reason="needs a machine without a GPU")
def test_the_paper_preset_stops_at_once_without_a_gpu(project):
    output = project.run("snakemake", "rcmd", "--cores", "8", "--config", "preset=paper", fails=True)
    assert "set PELLUCID_DEVICE=cpu to go on anyway" in output
    assert "Traceback" not in output
    assert not (project.folder / "data/downloads/paper").exists()


def test_a_local_run_with_jobs_keeps_within_this_machine(project):
    project.environment["CUDA_VISIBLE_DEVICES"] = "0,1"
    output = project.run("snakemake", "credits", "--forceall", "--cores", "999", "--jobs", "999")
    assert f"Provided cores: {machine.cores()}" in output
    assert re.search(rf"Provided resources: mem_mb\D+{int(1024 * machine.memory_gb())}\D+gpu\D+2\b", output)
