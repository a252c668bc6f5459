import os

import pytest
import torch

from pellucid.errors import SetupError
from pellucid.models import devices
from pellucid.pipeline.gpus import SHARED_OUT, VISIBLE, own_gpus, require_usable, visible_gpus


def test_jobs_that_run_together_get_different_gpus(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(VISIBLE, "4,5,7")
    monkeypatch.setenv(SHARED_OUT, " ".join(visible_gpus()))
    with own_gpus(1):
        assert os.environ[VISIBLE] == "4"
        with own_gpus(2):
            assert os.environ[VISIBLE] == "5,7"
        with own_gpus(1):
            assert os.environ[VISIBLE] == "5"


def test_a_job_that_asked_for_a_gpu_falls_to_the_cpu_only_on_request(monkeypatch):
    monkeypatch.setattr(devices, "default_device", lambda: torch.device("cpu"))
    monkeypatch.setenv(VISIBLE, "0")
    monkeypatch.setenv(devices.DEVICE, "cpu")
    require_usable()
    monkeypatch.delenv(devices.DEVICE)
    with pytest.raises(SetupError, match="needs a GPU"):
        require_usable()
