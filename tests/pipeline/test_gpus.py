import os

from pellucid.pipeline.gpus import SHARED_OUT, VISIBLE, own_gpus, visible_gpus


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
