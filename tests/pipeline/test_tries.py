import os
from pathlib import Path

import pytest

from pellucid.pipeline.tries import Tries, counting_tries


@pytest.fixture
def checkpoints(tmp_path):
    return tmp_path / "job"


def kill(checkpoints, started, saved=()):
    """A try that leaves a checkpoint at each of the times `saved`."""
    with pytest.raises(KeyboardInterrupt), counting_tries(checkpoints, lambda: "same", started):
        raise KeyboardInterrupt
    for time in saved:
        block = checkpoints / "same" / "0" / f"{time}.jsonl"
        block.parent.mkdir(parents=True, exist_ok=True)
        block.touch()
        os.utime(block, (time, time))


def finish(checkpoints, started, identity="same"):
    with counting_tries(checkpoints, lambda: identity, started) as tries:
        return tries


def test_each_try_counts_up_to_its_last_checkpoint_and_the_waits_between_do_not(checkpoints):
    kill(checkpoints, 1000, saved=[1010, 1060])
    kill(checkpoints, 2000)
    kill(checkpoints, 3000, saved=[3005])
    assert finish(checkpoints, 9000) == Tries(first_started=1000, last_started=9000, earlier_seconds=65)


def test_a_try_that_saved_nothing_does_not_count(checkpoints):
    kill(checkpoints, 1000)
    assert finish(checkpoints, 9000) == Tries(9000, 9000, 0)


def test_a_try_under_other_params_does_not_count(checkpoints):
    kill(checkpoints, 1000, saved=[1060])
    assert finish(checkpoints, 9000, identity="edited") == Tries(9000, 9000, 0)


@pytest.mark.parametrize("spoil", [Path.unlink, lambda note: note.write_bytes(b"")])
def test_a_lost_or_damaged_note_does_not_stop_the_job(checkpoints, spoil):
    kill(checkpoints, 1000, saved=[1060])
    spoil(checkpoints.with_suffix(".json"))
    assert finish(checkpoints, 9000) == Tries(9000, 9000, 0)


def test_a_job_that_succeeds_leaves_nothing(checkpoints, tmp_path):
    kill(checkpoints, 1000)
    finish(checkpoints, 9000)
    assert not list(tmp_path.iterdir())
