"""`pellucid evaluate`, against scikit-learn's metrics and against `classify`."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.calibration import calibration_curve
from sklearn.metrics import confusion_matrix, f1_score

from pellucid.selfexplain.evaluation import Evaluation, Prediction


@pytest.fixture
def labelled(root, write, tmp_path):
    texts = [line.split("\t")[0] for line in (root / "data/sample/reviews/dev.tsv").read_text().splitlines()[1:31]]
    rows = [[f"{text} <i>{n}", ["Good", "bad", "fair"][n % 3]] for n, text in enumerate(texts)]
    return write(tmp_path / "labelled.csv", ["text", "label"], *rows), [label.lower() for _, label in rows]


def test_the_scores_are_those_of_the_labels_that_classify_gives(pellucid, tiny_classifier, labelled):
    file, gold = labelled
    options = ["--model", tiny_classifier, "--input", file, "--json"]
    (found,), results = pellucid("evaluate", *options).json(), pellucid("classify", *options).json()
    predicted, sure = [row["label"] for row in results], np.array([row["probability"] for row in results])
    right = np.equal(predicted, gold)
    assert 0 < found["accuracy"] == pytest.approx(100 * right.mean())
    assert found["macro_f1"] == pytest.approx(100 * f1_score(gold, predicted, average="macro"))
    accuracies, probabilities = calibration_curve(right, sure, n_bins=10)
    sizes = [size for size in np.histogram(sure, 10, (0, 1))[0] if size]
    expected = 100 * np.average(abs(accuracies - probabilities), weights=sizes)
    assert found["calibration_error"] == pytest.approx(expected, abs=1e-3)
    matrix, names = confusion_matrix(gold, predicted), sorted(set(gold))
    for pair in found["confusions"]:
        assert pair["texts"] == matrix[names.index(pair["label"]), names.index(pair["predicted"])]
    assert sum(pair["texts"] for pair in found["confusions"]) == (~right).sum()


@pytest.mark.parametrize(
    ("wanted", "expected"), [(50, (0, 6)), (60, (0.6, 5)), (75, (0.7, 4)), (76, (0.9, 1)), (100, (0.9, 1))]
)
def test_the_threshold_is_the_lowest_that_reaches_the_accuracy_and_never_splits_a_tie(wanted, expected):
    marks = [(0.90004, "a"), (0.8, "a"), (0.8, "b"), (0.7, "a"), (0.6, "b"), (0.5, "b")]
    rows = [Prediction("", label, "a", probability) for probability, label in marks]
    found = Evaluation("", 0, (0, 0), 0, 0, 0, [], [], [], rows, []).abstention(wanted)
    assert (found.threshold, found.answered) == expected
    assert Evaluation("", 0, (0, 0), 0, 0, 0, [], [], [], rows[1:], []).abstention(90) is None


def test_it_warns_of_training_texts_and_of_labels_that_the_model_lacks(pellucid, models, write, tmp_path, labelled):
    command = ["evaluate", "--model", models / "classify", "--input"]
    assert "was trained on at least" in pellucid(*command, models / "reviews.csv").err
    file = write(tmp_path / "new.csv", ["text", "label"], ["Fine.", "positive"], ["Why?", "x" * 90 + "question"])
    done = pellucid(*command, file)
    assert "does not know these labels" in done.err
    assert "x" * 90 + "question" in done.out
    assert "trained on" not in done.err
    assert "none of the model's, such as 'negative'" in pellucid(*command, labelled[0], status=2).err


def test_the_page_filters_mistakes_and_shows_their_evidence(pellucid, tiny_classifier, labelled, page, tmp_path):
    options = ["--input", labelled[0], "--json", "--html", tmp_path / "a.html", "--explain", 3]
    (found,) = pellucid("evaluate", "--model", tiny_classifier, *options).json()
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "a.html").as_uri())
    shown, wrong = page.locator("#mistakes > li:visible"), sum(pair["texts"] for pair in found["confusions"])
    expect(shown).to_have_count(wrong)
    expect(page.locator("#mistakes > li:has(mark)")).to_have_count(3)
    expect(page.locator("i")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button").first.click()
    expect(shown).to_have_count(found["confusions"][0]["texts"])
    page.get_by_label("Text contains").fill("nowhere")
    expect(page.locator("#count")).to_have_text(f"0 of {wrong}")
    page.get_by_label("Wanted accuracy").select_option(label="51%")
    expect(page.locator("#advice")).to_contain_text("51%")
