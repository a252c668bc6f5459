import pytest

from pellucid.files import write_json
from pellucid.pipeline.forecast import Expected, Forecast, Job, describe, expect, forecast
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.records import Cost, JobRecord

EXPECTED = {"a": Expected(100, 1), "b": Expected(100, 2), "c": Expected(40), "new": None}


@pytest.mark.parametrize(
    ("jobs", "cores", "gpus", "seconds"),
    [
        ([Job("a"), Job("b"), Job("c")], 2, 1, 120),
        ([Job("a"), Job("b"), Job("c")], 64, 1, 100),
        ([Job("a"), Job("b"), Job("c", after=["a", "done"])], 64, 1, 140),
        ([Job("a", threads=4), Job("b", threads=4)], 4, 1, 200),
        ([Job("a", gpus=1), Job("b", gpus=1)], 64, 1, 200),
        ([Job("a", gpus=1), Job("b", gpus=1)], 64, 2, 100),
    ],
)
def test_a_run_takes_what_its_cores_its_gpus_or_its_longest_chain_need(jobs, cores, gpus, seconds):
    assert forecast([*jobs, Job("new")], EXPECTED, cores, gpus) == Forecast(seconds, 3, unmeasured=1)


def test_a_job_that_ran_here_is_expected_to_take_as_long_again_and_no_more_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = Job("rcmd/clrcmd/seed_99/train")
    measured = expect(job, "cpu")
    assert min(measured.seconds, measured.disk_mb) > 50
    assert expect(Job(job.name, threads=2), "cpu").seconds == measured.seconds / 2
    assert expect(Job("rcmd/nothing"), "cpu") is None

    (record := tmp_path / "results/cpu/rcmd/jobs/clrcmd/seed_99/train.json").parent.mkdir(parents=True)
    write_json(record, JobRecord("", {}, "", {}, [], {}, Outcome(), Cost("", 9000, 0, 1, "", None, False)))
    assert expect(job, "cpu") == Expected(9000)
    text = describe([job, Job("rcmd/nothing")], "cpu", cores=2, gpus=0)
    assert "about 2 hours on 2 cores. That leaves out one job" in text
    assert "GPU: none is needed." in text
