"""What a person is shown was measured, and what the model could not read is said first."""

import csv

import pytest

from pellucid import SelfExplainClassifier
from pellucid.selfexplain.deletion import verifying
from pellucid.selfexplain.deletion.measuring import without

TEXT = "The film is long and slow, but the music is good and the story is fine."
THAI = "สะพาน ปิดแล้ว โรงเรียน"


def read_csv(path):
    return list(csv.DictReader(path.open(encoding="utf-8-sig", newline="")))


@pytest.mark.parametrize("ranking", ["predicted_deletion", "lil"])
def test_every_phrase_that_a_person_sees_was_really_deleted(pellucid, models, tmp_path, ranking):
    command = ["classify", "--model", models / "classify", "--ranking", ranking, TEXT]
    phrases = pellucid(*command).out.partition("  Similar in")[0].splitlines()[2:]
    assert phrases and all(line.endswith("without it)") for line in phrases)
    pellucid(*command, "--json", "--html", tmp_path / "why.html")
    page = (tmp_path / "why.html").read_text()
    assert page.count("<mark") == page.count(" → ") == len(phrases)
    assert ("log odds" in page) == (ranking != "lil")


def test_elsewhere_an_estimate_is_marked(pellucid, models, tmp_path):
    (result,) = pellucid("classify", "--model", models / "classify", TEXT, "--json", "--csv", tmp_path / "a.csv").json()
    assert {phrase["estimated"] for phrase in result["phrases"]} == {True}
    assert read_csv(tmp_path / "a.csv")[0]["evidence"] == "estimated"
    assert "estimates" in SelfExplainClassifier.load(models / "classify").classify(TEXT)._repr_html_()


@pytest.mark.parametrize("most", [2, 20])
def test_shown_phrases_have_their_true_effects_within_a_bound_on_passes(models, monkeypatch, most):
    monkeypatch.setattr(verifying, "MOST_DELETIONS", most)
    classifier, passes = SelfExplainClassifier.load(models / "classify"), []
    classifier.classify(TEXT)
    with classifier.layers.label_output.register_forward_hook(lambda _, __, logits: passes.append(len(logits))):
        result = classifier.classify(TEXT, verify_shown=True)
    assert 1 < sum(passes) <= 1 + most
    assert result.shown()
    for phrase in result.shown():
        after = classifier.classify(without(TEXT, [phrase])).probabilities[result.label]
        assert phrase.probability_without == pytest.approx(after, abs=1e-5)


def test_a_saved_classifier_explains_the_other_label_too(pellucid, models):
    command = ["classify", "--model", models / "classify", TEXT, "--json"]
    first, second = (pellucid(*command, "--label", label).json()[0] for label in ("positive", "negative"))
    assert first["predicted"] == second["predicted"]
    assert first["phrases"][0]["score"] == pytest.approx(-second["phrases"][-1]["score"])
    assert "chooses one label for one text" in pellucid(*command, "--text-pair", "Good.", status=2).err


def test_a_pair_comes_from_a_flag_or_a_column(pellucid, tiny_classifier, write, tmp_path):
    command = ["classify", "--model", tiny_classifier, "--json"]
    file = write(tmp_path / "in.csv", ["text", "Answer"], ["Good film.", TEXT])
    (typed,) = pellucid(*command, "Good film.", "--text-pair", TEXT).json()
    assert pellucid(*command, "--input", file, "--text-pair-column", "answer", "--csv", tmp_path / "a.csv").json() == [
        typed
    ]
    assert typed["pair_phrases"]
    assert read_csv(tmp_path / "a.csv")[0]["text_pair"] == TEXT


@pytest.mark.parametrize(
    ("verb", "model", "arguments"),
    [
        ("parse", None, [THAI]),
        ("classify", "classify", [THAI]),
        ("compare", "compare", ["The film is good.", THAI]),
        ("attribute", "steer", ["--source", THAI, "--target", "Good."]),
        ("steer", "steer", [f"[[{THAI}]]"]),
        ("answer", "answer", ["--document", THAI, "--query", "A XXXXX."]),
    ],
)
def test_every_output_opens_by_saying_that_the_model_can_read_little(
    pellucid, models, tmp_path, verb, model, arguments
):
    command, words = [verb, *arguments, *(["--model", models / model] if model else [])], "The model can read little"
    assert pellucid(*command, "--html", tmp_path / "a.html", "--csv", tmp_path / "a.csv").out.startswith(words)
    assert pellucid(*command, "--json").out.startswith(f'{{"warning": "{words}')
    assert f'<div class="pellucid">\n<p class="warning" role="alert">{words}' in (tmp_path / "a.html").read_text()
    assert read_csv(tmp_path / "a.csv")[0]["warning"].startswith(words)
