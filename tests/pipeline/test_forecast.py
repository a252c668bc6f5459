from pathlib import Path

import pytest

from pellucid.files import read_json, write_json
from pellucid.pipeline.forecast import Expected, Forecast, Job, describe, expect, forecast, pace_so_far
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.records import Cost, JobRecord
from pellucid.report.results import RunRecord

EXPECTED = {"a": Expected(100, 1), "b": Expected(100, 2), "c": Expected(40), "new": None}


def record(preset, name, seconds):
    (path := Path(f"results/{preset}/rcmd/jobs/{name}.json")).parent.mkdir(parents=True)
    write_json(path, JobRecord(name, {}, "", {}, [], {}, Outcome(), Cost("", seconds, 0, 1, "", None, False)))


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

    record("cpu", "clrcmd/seed_99/train", 9000)
    assert expect(job, "cpu") == Expected(9000)
    text = describe([job, Job("rcmd/nothing")], "cpu", cores=2, gpus=0)
    assert "about 2 hours on 2 cores. That leaves out one job" in text
    assert "GPU: none is needed." in text


def test_the_sample_sets_the_pace_of_a_longer_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = Job("rcmd/clrcmd/seed_13/train")
    short, long = (expect(job, preset).seconds for preset in ("sample", "cpu"))
    for seed, pace in enumerate([2, 3, 3, 3, 50]):
        assert pace_so_far() is None
        record("sample", f"clrcmd/seed_{seed}/train", pace * short)
    assert pace_so_far() == 3
    assert f"about {round(3 * long / 60)} minutes" in describe([job], "cpu", cores=2, gpus=0)
    assert "so far" not in describe([job], "paper", cores=2, gpus=0)


@pytest.mark.parametrize("paper", ["selfexplain", "rcmd", "aoa"])
def test_the_table_knows_each_job_of_a_committed_run_and_adds_up_to_its_time(paper, root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    costs = read_json(root / f"reports/cpu/{paper}.run.json", RunRecord).jobs
    expected = {name: expect(Job(f"{paper}/{name}", cost.threads), "cpu") for name, cost in costs.items()}
    assert [name for name, found in expected.items() if found is None] == []
    recorded = sum(cost.seconds for cost in costs.values())
    assert sum(found.seconds for found in expected.values()) == pytest.approx(recorded, rel=0.01)
