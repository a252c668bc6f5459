import csv
import subprocess
import sys
from typing import get_args

import pytest
from typer.main import get_command

from pellucid.cli.app import app
from pellucid.focus.attribution import AttributionMethod
from pellucid.focus.settings import SteeringMethod
from pellucid.rcmd.settings import Method
from pellucid.selfexplain.settings import Ranking

ODD = "=1+1 🙂 The cafe\u0301\u00a0film (東京) [SEP] is </s> <img src=x> \x1b[2J\x9b\u202e good. The book is long."
VERBS = {
    "parse": (None, {"text": ODD}, "text phrases"),
    "classify": ("classify", {"text": ODD}, "text label probability probabilities phrases concepts"),
    "compare": ("compare", {"a": ODD, "b": ODD}, "a b score links rest unmatched"),
    "attribute": ("steer", {"source": ODD, "target": ODD}, "source target sentences claims"),
    "steer": ("steer", {"source": ODD.replace("good", "[[good]]")}, "source highlights output"),
    "answer": ("answer", {"document": ODD, "query": ODD.replace("book", "XXXXX")}, "answer candidates mentions"),
}


def spans_in(value):
    if isinstance(value, dict) and "start" in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        yield from spans_in(inner)


@pytest.mark.parametrize("verb", VERBS)
def test_every_output_has_exact_offsets_and_keeps_text_as_text(pellucid, models, write, tmp_path, verb):
    model, row, keys = VERBS[verb]
    command = [verb, "--input", write(tmp_path / "in.csv", row, row.values(), row.values())]
    command += ["--model", models / model] if model else []
    printed = pellucid(*command, "--json", "--html", tmp_path / "out.html", "--csv", tmp_path / "out.csv")
    result, _ = printed.json()
    assert result.keys() >= {*keys.split(), "method", "model", "unknown", "unread"}
    assert not model or result["model"] == str(models / model)
    spans = list(spans_in(result | {"query_words": [], "query_unknown": []}))
    assert len(spans) > 2
    assert all(ODD[span["start"] : span["end"]] == span["text"] for span in spans)

    for_a_person = pellucid(*command).out
    assert "\\x1b" in for_a_person
    assert not set("\x1b\x9b\u202e") & set(for_a_person + printed.out)
    assert "<img" not in (tmp_path / "out.html").read_text()
    _, first, _ = csv.reader((tmp_path / "out.csv").open(encoding="utf-8-sig", newline=""))
    assert first[0] == f"'{ODD}"


def test_results_keep_the_order_of_the_rows_across_batches(pellucid, tiny_classifier, write, tmp_path):
    texts = ["good " * (1 + n % 3) + str(n) for n in range(20)]
    file = write(tmp_path / "in.csv", ["Review", "label"], *([text, -n] for n, text in enumerate(texts)))
    results = pellucid(
        "classify",
        "--model",
        tiny_classifier,
        "--input",
        file,
        "--text-column",
        "review",
        "--json",
        "--csv",
        tmp_path / "out.csv",
    )
    written = csv.DictReader((tmp_path / "out.csv").open(encoding="utf-8-sig"))
    assert [(row["input_label"], row["text"]) for row in written] == [(str(-n), text) for n, text in enumerate(texts)]
    assert [(result["text"], result["method"]) for result in results.json()] == [
        (text, "post_hoc_deletion") for text in texts
    ]


def test_the_page_opens_with_each_labels_phrases(pellucid, models, page, tmp_path):
    command = [
        "classify",
        "--model",
        models / "classify",
        "--input",
        models / "reviews.csv",
        "--html",
        tmp_path / "w.html",
    ]
    results = pellucid(*command, "--json").json()
    page.goto((tmp_path / "w.html").as_uri())
    assert page.locator("li").count() == len(results) == 40
    sections = {
        element.locator("h3").inner_text().split()[0]: element for element in page.locator(".labels section").all()
    }
    assert sections.keys() == {result["label"] for result in results}
    for label, section in sections.items():
        supporting = {
            p["text"].lower()
            for classification in results
            if classification["label"] == label
            for p in classification["phrases"]
            if p["score"] > 0
        }
        assert set(section.locator("td:first-child").all_inner_texts()) <= supporting
    assert page.locator(".labels td").count()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["parse", " "], "The text is empty"),
        (["parse", "Fine.", ""], "Text 2: The text is empty"),
        (["parse"], "Give the text, or a file"),
        (["parse", "a" * 100_001], "the limit is 100,000"),
        (["parse", "--input", "none.csv"], "Cannot read none.csv"),
        (["parse", "Text.", "--input", "reviews.csv"], "not both"),
        (["parse", "--input", "reviews.csv", "--csv", "./reviews.csv"], "would overwrite the input"),
        (["parse", "Text.", "--html", "classify"], "not a plain file"),
        (["compare", "One."], "Give two texts"),
        (["compare", "--input", "reviews.csv"], "no column 'a'"),
        (["compare", "--model", "classify", "a", "b"], "of the kind 'selfexplain', not 'rcmd'"),
        (["classify", "--model", "./none", "Text."], "There is no folder ./none"),
        (["classify", "--model", ".", "Text."], "holds no model"),
        (["steer", "--model", "steer", "An [[open mark"], "is not closed: 'An [[open mark'"),
        (["steer", "--model", "compare/encoder", "[[Text]]"], "no encoder-decoder"),
        (["answer", "--model", "answer", "--document", "A cat.", "--query", "No blank."], "XXXXX once"),
        (["answer", "--model", "none", "--document", "A cat.", "--query", "A XXXXX."], "There is no folder none"),
    ],
)
def test_bad_input_gets_one_line(pellucid, models, monkeypatch, arguments, message):
    monkeypatch.chdir(models)
    failed = pellucid(*arguments, status=2)
    (line,) = failed.err.splitlines()
    assert message in line
    assert failed.out == ""


def test_a_row_that_the_model_refuses_is_named_and_an_older_page_survives(pellucid, tiny_encoder, write, tmp_path):
    file = write(tmp_path / "in.csv", "ab", ["good", "film"], ["good " * 6000, "film"])
    (tmp_path / "out.html").write_text("older")
    failed = pellucid("compare", "--model", tiny_encoder, "--input", file, "--html", tmp_path / "out.html", status=2)
    assert "in.csv, line 3: A text has" in failed.err
    assert (tmp_path / "out.html").read_text() == "older"


@pytest.mark.parametrize(
    ("verb", "choices"),
    [("classify", Ranking), ("compare", Method), ("attribute", AttributionMethod), ("steer", SteeringMethod)],
)
def test_the_choices_are_the_librarys(pellucid, verb, choices):
    assert "|".join(get_args(choices)) in pellucid(verb, "--help").out


def test_every_help_has_an_example_and_loads_nothing_heavy(pellucid):
    trainers = (["train", verb] for verb in ("classify", "compare", "steer", "answer"))
    for command in [[], *([name] for name in get_command(app).commands), *trainers]:
        assert " ".join(["  pellucid", *command]) in pellucid(*command, "--help").out.partition("Example")[2]
    code = "import sys, pellucid.cli.app; print({'torch', 'numpy', 'flask', 'openpyxl'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
