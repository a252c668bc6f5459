"""Retrieved passages and their questions, from a file to each output."""

import csv
import json

import pytest

PASSAGES = [{"id": "<b>7", "text": "The film is long. It is good."}, {"id": 12, "text": "The book is dull."}]


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_passages_are_scored_from_either_kind_of_file(pellucid, models, write, tmp_path, suffix):
    row, file = {"passages": PASSAGES, "question": "Is it good?", "target": "It is good."}, tmp_path / f"rag.{suffix}"
    file.write_text(json.dumps(row))
    if suffix == "csv":
        write(file, row, (row | {"passages": json.dumps(PASSAGES)}).values())
    command = ["attribute", "--model", models / "steer", "--input", file]
    (result,) = pellucid(*command, "--json", "--html", tmp_path / "why.html", "--csv", tmp_path / "why.csv").json()
    assert {passage["id"] for passage in result["passages"]} == {"<b>7", "12"}
    assert result["source"] == "The film is long. It is good.\n\nThe book is dull."
    assert "<td>&lt;b&gt;7</td>" in (tmp_path / "why.html").read_text()
    assert next(csv.DictReader((tmp_path / "why.csv").open(encoding="utf-8-sig")))["question"] == "Is it good?"
    assert "Passage 12: The book is dull." in pellucid(*command).out


@pytest.mark.parametrize(
    ("passages", "message"), [("[]", "must be a list"), ('[{"id": 1}]', "text of passage 1"), ('"One."', "a JSON list")]
)
def test_bad_passages_are_named_by_their_line(pellucid, tmp_path, passages, message):
    (tmp_path / "rag.jsonl").write_text(f'{{"source": "Good."}}\n{{"passages": {passages}}}')
    error = pellucid("steer", "--model", "none", "--input", tmp_path / "rag.jsonl", status=2).err
    assert "line 2" in error and message in error
