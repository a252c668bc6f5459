import pytest

from pellucid.resuming import map_in_blocks, resumable

ITEMS = list(range(11))


def by_mates(block):
    """Like a model's last digits, each result depends on the rest of its batch."""
    return [item + sum(block) / 1000 for item in block]


def mapped(function=by_mates, **shard):
    return list(map_in_blocks(function, ITEMS, float, block=3, description="test", **shard))


@pytest.mark.parametrize("shards", [2, 3, 9])
def test_shards_give_exactly_what_one_job_does(shards):
    parts = [mapped(shard=shard, shards=shards) for shard in range(shards)]
    assert [row for part in parts for row in part] == mapped()
    assert max(map(len, parts)) < len(ITEMS)


@pytest.fixture
def stopped(tmp_path):
    """The checkpoints of a run that got through two blocks."""

    def fail_late(block):
        if block[0] == 6:
            raise KeyboardInterrupt
        return by_mates(block)

    with pytest.raises(KeyboardInterrupt), resumable(tmp_path / "kept", lambda: "a"):
        mapped(fail_late)
    return tmp_path / "kept"


def blocks_done(folder, identity):
    starts = []
    with resumable(folder, lambda: identity):
        results = mapped(lambda block: starts.append(block[0]) or by_mates(block))
    assert results == mapped()
    assert not folder.exists()
    return starts


def test_only_unfinished_blocks_are_done_again(stopped):
    assert blocks_done(stopped, "a") == [6, 9]


def test_other_work_never_uses_the_checkpoints(stopped):
    assert blocks_done(stopped, "b") == [0, 3, 6, 9]


def test_a_damaged_block_is_done_again(stopped, caplog):
    (stopped / "a/0/3.jsonl").write_text("3.0\n\0\0")
    assert blocks_done(stopped, "a") == [3, 6, 9]
    assert "damaged" in caplog.text
