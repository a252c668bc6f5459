import pytest

from pellucid.corpora.examples import LabelledText
from pellucid.files import write_json, write_jsonl
from pellucid.pipeline.steps.selfexplain import accuracy, mean

BOOTSTRAP = {"resamples": 200, "data_seed": 0}


@pytest.fixture
def files(tmp_path):
    """Writes gold labels, and a file of predictions for each seed. A label is a letter."""

    def write(name, gold, *systems):
        write_jsonl(tmp_path / name, [LabelledText(f"text {n}", label) for n, label in enumerate(gold)])
        paths = [[tmp_path / f"{name}-{n}-{seed}" for seed in range(len(own))] for n, own in enumerate(systems)]
        for own_paths, seeds in zip(paths, systems, strict=True):
            for path, labels in zip(own_paths, seeds, strict=True):
                write_json(path, list(labels))
        return tmp_path / name, *paths

    return write


def test_accuracy_is_averaged_over_seeds_and_paired_with_the_rival(files):
    test, ours, plain = files("a", "xxyy", ["xxyy", "xxyx"], ["xxxx", "xxxx"])
    named = {"dataset": "a", "system": "ours", "metric": "accuracy", "rival": "plain"}
    scores = accuracy.run(test=test, predictions=ours, rival_predictions=plain, **named, **BOOTSTRAP).scores
    assert [(score.metric, score.value) for score in scores] == [("accuracy", 87.5), ("accuracy_minus_plain", 37.5)]


def test_the_mean_weighs_data_sets_equally(files):
    sets = [files("a", "xy", ["xy", "xy"], ["xx", "xx"]), files("b", "x" * 8, ["x" * 6 + "yy"] * 2, ["x" * 8] * 2)]
    tests, ours, plain = zip(*sets, strict=True)
    scores = mean.run(tests=tests, ours=[*ours[0], *ours[1]], plain=[*plain[0], *plain[1]], **BOOTSTRAP).scores
    assert [score.value for score in scores] == [(100 + 75) / 2, (50 - 25) / 2]


def test_a_text_that_two_sets_share_is_not_counted_as_twice_the_evidence(files):
    test, ours, plain = files("a", "x" * 20, ["xy" * 10], ["x" * 20])
    once, twice = (mean.run(tests=[test] * n, ours=ours * n, plain=plain * n, **BOOTSTRAP).scores[1] for n in (1, 2))
    assert (twice.low, twice.high) == (once.low, once.high)
