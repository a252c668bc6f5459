import json

import pytest
from scripts.merge_focus_results import merge


def write_run(folder, value, datasets, job, preset="cpu", split="test"):
    folder.mkdir()
    rows = [f"{name}{subset},loo,{value}" for name in datasets for subset in ("", "/unseen")]
    files = {
        "csv": ["dataset,system,value", *rows],
        "curves.csv": ["curve,value", *(f"{name}/{job}/loss,{value}" for name in datasets)],
        "examples.jsonl": [json.dumps({"model": f"results/{name}/model", "score": value}) for name in datasets],
        "metrics.json": [json.dumps(dict.fromkeys(datasets, value))],
    }
    record = {
        "preset": preset,
        "params": {"focus": {"split": split}},
        "models": {f"{name}_backbone": value for name in datasets},
        "sha256": dict.fromkeys(datasets, value),
        "jobs": {f"{name}/{job}": value for name in datasets},
    }
    for suffix, lines in (files | {"run.json": [json.dumps(record)]}).items():
        (folder / f"focus.{suffix}").write_text("\n".join(lines) + "\n")
    return folder


def contents(folder):
    return {path.name.removeprefix("focus."): path.read_text() for path in folder.iterdir()}


def test_a_data_set_is_replaced_in_its_place_and_the_others_are_kept(tmp_path):
    reports = write_run(tmp_path / "old", 1, ["news", "news_full"], "train")
    merge(write_run(tmp_path / "new", 2, ["news"], "seed_13/train"), reports)
    merged = contents(reports)
    assert merged["csv"].split() == [
        "dataset,system,value",
        "news,loo,2",
        "news/unseen,loo,2",
        "news_full,loo,1",
        "news_full/unseen,loo,1",
    ]
    assert merged["curves.csv"].split() == ["curve,value", "news/seed_13/train/loss,2", "news_full/train/loss,1"]
    assert [json.loads(line)["score"] for line in merged["examples.jsonl"].splitlines()] == [2, 1]
    assert json.loads(merged["metrics.json"]) == {"news": 2, "news_full": 1}
    assert json.loads(merged["run.json"]) == {
        "preset": "cpu",
        "models": {"news_backbone": 2, "news_full_backbone": 1},
        "sha256": {"news": 2, "news_full": 1},
        "jobs": {"news/seed_13/train": 2, "news_full/train": 1},
    }


@pytest.mark.parametrize(("unlike", "cause"), [({"preset": "sample"}, "preset sample"), ({"split": "dev"}, "on dev")])
def test_a_run_of_another_kind_is_refused_and_changes_nothing(tmp_path, unlike, cause):
    reports = write_run(tmp_path / "old", 1, ["news"], "train")
    before = contents(reports)
    with pytest.raises(SystemExit, match=cause):
        merge(write_run(tmp_path / "new", 2, ["news"], "train", **unlike), reports)
    assert contents(reports) == before


def test_a_checkout_that_still_has_the_merged_files_is_refused(tmp_path):
    reports, other = (write_run(tmp_path / name, 1, ["news"], "train") for name in ("old", "other"))
    merge(reports, other)
    with pytest.raises(SystemExit, match="no finished run"):
        merge(other, reports)
