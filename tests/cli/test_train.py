import re
import shutil

import pytest

from pellucid import FocusGenerator, SelfExplainClassifier
from pellucid.cli.training_run import _metric_names
from pellucid.focus.vector_files import weights_digest
from pellucid.models.backbones import load_encoder


@pytest.fixture
def tickets(write, tmp_path):
    things = ["film", "book", "game", "play", "story", "music", "plot", "cast", "show", "album"]
    rows = [
        [f"The {thing} is {very}{word}.", label]
        for thing in things
        for very in ("", "very ")
        for word, label in [
            ("good", "007"),
            ("bad", "NA"),
            ("long", "Q&A / misc" if very or thing == "film" else " q&a / misc"),
        ]
    ]
    return write(tmp_path / "tickets.csv", ["Text", "Label"], *rows)


def test_a_classifier_learns_reports_each_label_and_is_tracked(pellucid, tickets, tiny_encoder, tmp_path, monkeypatch):
    from mlflow import MlflowClient, pyfunc

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    options = ["--model", tiny_encoder, "--learning-rate", 0.003, "--batch-size", 8]
    done = pellucid("train", "classify", "--data", tickets, "--out", "model", *options)
    for label, held_out in [("all", 6), ("007", 2), ("NA", 2), ("Q&A / misc", 2)]:
        assert re.search(rf"^ +{label} +{held_out} .* 100.0 *$", done.out, re.M)
    results = pellucid("classify", "--model", "model", "The end is bad.", "A good end.", "--json").json()
    assert results[0]["label"] == "NA"
    assert results[0]["probabilities"].keys() == {"007", "NA", "Q&A / misc"}

    client = MlflowClient(f"sqlite:///{tmp_path}/mlflow/mlflow.db")
    (run,) = client.search_runs([client.get_experiment_by_name("train_classify").experiment_id])
    assert run.data.params["training.learning_rate"] == "0.003"
    assert run.data.metrics["dev/selfexplain/accuracy/007"] == 100
    assert run.data.metrics["dev/majority_label/accuracy"] == pytest.approx(100 / 3)
    assert run.data.metrics["dev/selfexplain/macro_f1"] == 100
    assert {"dev/accuracy", "dev/balanced_probability", "dev/frozen_encoder/accuracy"} <= run.data.metrics.keys()

    shutil.rmtree(tmp_path / "model")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", client.tracking_uri)
    logged = pyfunc.load_model(re.search(r"runs:/\w+/model", done.err)[0])
    predicted = logged.predict(["The end is bad.", "A good end."])
    assert list(predicted.probability) == pytest.approx([result["probability"] for result in results], abs=1e-5)
    assert predicted.phrases[0][0]["probability_without"] < predicted.probability[0]
    assert not list((tmp_path / "mlflow").rglob("*.pkl"))


def test_a_frozen_classifier_keeps_its_encoder_and_names_a_wrong_label(pellucid, tickets, tiny_encoder, tmp_path):
    long = "a_very_long_label_" * 6
    tickets.write_text(tickets.read_text().replace("NA", f"{long}one").replace("007", f"{long}two"))
    tickets.write_text(tickets.read_text().replace(f"The game is good.,{long}two", f"The game is good.,{long}one"))
    options = ["--model", tiny_encoder, "--frozen", "--no-mlflow", "--suspects", tmp_path / "suspects.csv"]
    done = pellucid("train", "classify", "--data", tickets, "--out", tmp_path / "model", *options)
    assert f"line 14: {long}one, but it reads like {long}two" in done.out
    assert re.search(rf"^ +{long}two +2 ", done.out, re.M)
    assert "The game is good." in (tmp_path / "suspects.csv").read_text()
    saved = SelfExplainClassifier.load(tmp_path / "model")
    assert weights_digest(saved.backbone) == weights_digest(load_encoder(tiny_encoder))
    failed = pellucid("classify", "--model", tmp_path / "model", "Good.", "--ranking", "lil", status=2)
    assert "LIL was never trained" in failed.err


def test_labels_keep_their_names_in_mlflow_and_stay_apart():
    labels = ["card_fee_charged", "a&b", "a_26_b", "x" * 200 + "a", "x" * 200 + "b"]
    names = _metric_names(labels)
    assert names["card_fee_charged"] == "card_fee_charged"
    assert len(set(names.values())) == len(labels)


@pytest.mark.parametrize(
    ("verb", "baseline"), [("compare", "word overlap"), ("steer", "unsteered"), ("answer", "most frequent")]
)
def test_every_score_stands_beside_a_baseline(models, verb, baseline):
    assert baseline in (models / f"{verb}.log").read_text()


def test_a_generator_that_is_named_stays_frozen(models, tiny_t5):
    trained, original = FocusGenerator.load(models / "steer"), FocusGenerator.load(tiny_t5)
    assert weights_digest(trained.backbone) == weights_digest(original.backbone)
    assert trained.vectors.bias.any()


def test_a_reader_learns_from_a_table_of_questions(pellucid, write, tmp_path):
    things = ["cup", "hat", "box", "pen", "jar", "map", "key"]
    rows = [[f"The red {a}. The blue {b}.", "The red XXXXX.", a, f"{b}, {a}"] for a in things for b in things if a != b]
    data = write(tmp_path / "questions.csv", ["document", "query", "answer", "candidates"], *rows)
    pellucid("train", "answer", "--data", data, "--out", tmp_path / "reader", "--no-mlflow")
    answers = pellucid("answer", "--model", tmp_path / "reader", "--input", data, "--json").json()
    assert [answer["answer"] for answer in answers] == [row[2] for row in rows]


@pytest.mark.parametrize(
    ("verb", "rows", "message"),
    [
        ("classify", [["text", "label"], ["a", "Yes"], ["b", "Yes "]], "needs two labels or more"),
        ("classify", [["text", "label"], ["a", "yes"], ["b", "no"]], "needs 10 different texts"),
        ("classify", [["text", "label"], *([f"a {n}", n] for n in range(12))], "No two texts have the same label"),
        ("compare", [["a", "b", "score"], ["a", "b", 5], ["c", "d", 0]], "grades its pairs"),
        ("steer", [["source", "target"], ["a [[b", "c"]], "line 2: The marks"),
        ("answer", [["document", "query", "answer"], ["A cat.", "A XXXXX.", "dog"]], "line 2: The answer 'dog' must"),
    ],
)
def test_data_that_cannot_teach_is_refused_before_any_work(pellucid, write, tmp_path, verb, rows, message):
    failed = pellucid("train", verb, "--data", write(tmp_path / "data.csv", *rows), "--out", tmp_path / "out", status=2)
    (line,) = failed.err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_a_folder_with_other_files_is_refused_before_training(pellucid, tickets):
    failed = pellucid("train", "classify", "--data", tickets, "--out", tickets.parent, status=2)
    assert "would delete" in failed.err
    assert "Parsing" not in failed.err
