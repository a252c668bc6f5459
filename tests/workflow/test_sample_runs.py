"""The runs that `make run` leaves say what was really trained."""

import json
from pathlib import Path

import pytest

from pellucid.experiments.params import Params
from pellucid.files import read_jsonl
from pellucid.pipeline.nesting import flatten
from pellucid.pipeline.params import load_params
from pellucid.pipeline.plan import PAPERS
from pellucid.pipeline.records import read_records
from pellucid.pipeline.runs import Run
from pellucid.pipeline.schema import declare

SAVED_AS = {
    "selfexplain": {
        "settings.": "selfexplain.model.",
        "deletion_head.": "selfexplain.deletion_head.model.",
        "parser.": "parser.",
    },
    "concept-store": {"settings.": "selfexplain.concepts."},
    "rcmd": {"settings.": "rcmd.model.", "method": "trained_under"},
    "focus": {"settings.": "focus.model."},
    "aoa-reader": {"": "aoa.model."},
    "aoa-language-models": {"": "aoa.language_models."},
}
"""By the kind of a saved model, how the keys of its configuration begin, and how those of params.yaml do."""


@pytest.fixture(autouse=True)
def in_checkout(root, monkeypatch):
    if not (root / "reports/sample/index.html").exists():
        pytest.skip("needs the sample's results: run `make run`")
    monkeypatch.chdir(root)


def runs_of(paper):
    """By system. The chat model's systems share their names with others, and have a test of their own."""
    return {
        run.system: run
        for run in read_jsonl(Path(f"results/sample/{paper}/runs.jsonl"), Run)
        if run.params.get("dataset") not in ("mean", "sample_questions")
    }


@pytest.mark.parametrize("paper", PAPERS)
def test_every_runs_params_are_those_of_its_saved_models(paper):
    trained = [child for run in runs_of(paper).values() for child in run.children]
    checked = set()
    for run, path in ((child, path) for child in trained for path in child.texts if path.endswith("pellucid.json")):
        manifest = json.loads(Path(path).read_text())
        assert manifest == json.loads(run.texts[path])
        config, prefixes = flatten(manifest["config"]), SAVED_AS[manifest["kind"]]
        assert not any(config.pop(f"settings.{key}", "") for key in ("system_prompt", "template"))  # For chat models
        for key, value in config.items():
            for saved, given in prefixes.items():
                assert not key.startswith(saved) or run.params[given + key.removeprefix(saved)] == str(value), run.name
        assert config.get("backbone") in (None, run.params.get("revision.backbone")), run.name
        checked.add(run.system)
    assert {run.system for run in trained} - checked <= {"plain"}  # Its weights are not kept


@pytest.mark.parametrize("paper", PAPERS)
def test_every_run_has_each_setting_that_its_training_jobs_were_given(paper):
    setup = load_params(Path("params.yaml"), Params, {"preset": "sample"}).setups()[paper]
    systems = {cell.system.name: cell.system for cell in declare(setup.model_dump(mode="json"))[1].cells()[::-1]}
    makers, compared = read_records(Path(setup.folder).glob("jobs/**/*.json")), 0
    for name, run in runs_of(paper).items():
        assert [child.params["seed"] for child in run.children] == list(map(str, systems[name].seeds))
        for job in (makers[path] for parts in systems[name].parts.values() for path in parts.values()):
            if job.outcome.history:
                given = {key: str(value) for key, value in flatten(job.settings).items()}
                assert given == {key: run.params.get(key) for key in given}, name
                compared += 1
    assert compared > 5


def differences(runs, first, second):
    return {key for key, _ in runs[first].params.items() ^ runs[second].params.items()} - {"system"}


def test_two_systems_differ_only_in_what_really_differs():
    selfexplain, rcmd, focus, aoa = map(runs_of, PAPERS)
    assert differences(selfexplain, "selfexplain", "k10") == {"selfexplain.model.neighbours"}
    assert differences(rcmd, "simcse_avg", "clrcmd") == {"trained_under", "method"}
    assert differences(rcmd, "aligner_low_threshold", "aligner_high_threshold") == {"rcmd.alignment.threshold"}
    assert differences(focus, "loo", "attention") == {"method"}
    assert differences(aoa, "reader", "reader_without_beta") == {"aoa.model.query_weights"}
    assert aoa["reader"].params["aoa.model.query_weights"] == "attention"


def test_only_the_chat_models_trained_system_has_training_settings_and_seeds():
    runs = read_jsonl(Path("results/sample/focus/runs.jsonl"), Run)
    chat = {run.system: run for run in runs if run.params.get("dataset") == "sample_questions"}
    assert {name for name, run in chat.items() if "focus.chat.training.epochs" in run.params} == {"focus_vectors"}
    assert {name for name, run in chat.items() if run.children} == {"focus_vectors"}
    assert not [key for run in chat.values() for key in run.params if key.startswith("focus.model.")]


def test_curves_share_their_names_and_a_run_has_only_its_own_curves_and_time():
    rcmd, aoa = runs_of("rcmd"), runs_of("aoa")
    assert rcmd["simcse_avg"].curves.keys() == rcmd["clrcmd"].curves.keys() == {"train/loss", "dev/spearman"}
    assert rcmd["simcse_avg"].curves != rcmd["clrcmd"].curves
    frequent, reader = aoa["most_frequent_candidate"], aoa["reader"]
    assert (frequent.curves, frequent.children) == ({}, [])
    assert not [key for key in frequent.params if key.startswith(("aoa.model", "aoa.training", "revision.", "seed"))]
    assert frequent.seconds < reader.seconds < aoa["ensemble"].seconds
    assert reader.seconds == pytest.approx(sum(child.seconds for child in reader.children), abs=0.01)
    first, second = (child.curves["train/loss"][-1][1] for child in reader.children)
    assert first != second
    assert reader.curves["train/loss"][-1][1] == pytest.approx((first + second) / 2)
