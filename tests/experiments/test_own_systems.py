"""The worked example, through each paper's step, and what a user is told when a function is wrong."""

import shutil
import sys
from itertools import count

import pytest

from pellucid.corpora.cloze import Question, write_questions
from pellucid.corpora.examples import ScoredPair
from pellucid.corpora.ists import AlignedPair, ChunkLink, split_chunks
from pellucid.errors import InputError
from pellucid.experiments.aoa.steps import own_scorer
from pellucid.experiments.focus.steps import own_attribution
from pellucid.experiments.rcmd.params import OwnPairSystem
from pellucid.experiments.rcmd.steps import own_system
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import HeldOutExample
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.pipeline.predictions import Predictions
from pellucid.text.sentences import split_sentences

NUMBERS = count()


def forget_the_examples():
    for name in ("examples", "examples.own_systems"):
        sys.modules.pop(name, None)


@pytest.fixture(autouse=True)
def project(root, tmp_path, monkeypatch):
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    forget_the_examples()  # Another test may have imported the checkout's
    yield
    forget_the_examples()


def rows(tmp_path):
    (predictions,) = read_jsonl(tmp_path / "predictions", Predictions)
    return predictions.rows


def run_on_pairs(tmp_path, **described):
    system, a, b = (
        OwnPairSystem(**described),
        split_chunks("[ a cat ] [ sleeps ]"),
        split_chunks("[ runs ] [ the cat ]"),
    )
    item = (
        ScoredPair("abcd", "abce", 1) if system.kind == "scorer" else AlignedPair(a, b, [ChunkLink([0, 1], [1, 2], 5)])
    )
    write_jsonl(tmp_path / "items", [item])
    files = {"sources": [tmp_path / "items"], "predictions": tmp_path / "predictions"}
    own_system.run(system="mine", own_system=system, trained=[], datasets=["d"], data_seed=0, **files)
    return rows(tmp_path)[0]


def test_a_pair_scorer_gets_its_settings(tmp_path):
    scores = [
        run_on_pairs(tmp_path, function="examples.own_systems:character_overlap", settings=settings).output
        for settings in ({}, {"size": 1})
    ]
    assert scores == pytest.approx([2 / 6, 4 / 6])


def test_an_aligner_is_scored_against_peoples_links(tmp_path):
    row = run_on_pairs(
        tmp_path, function="examples.own_systems:link_by_characters", kind="aligner", settings={"threshold": 0.2}
    )
    assert (row.output, row.measures["alignment_f1"]) == ("a cat ↔ the cat", [2, 2, 2, 2])


def test_an_attribution_is_scored_against_peoples_highlights(tmp_path):
    sentences = split_sentences(source := "Ferries stop. Winds rise. Shops close.")
    write_jsonl(
        tmp_path / "items", [HeldOutExample(source, "Winds blow.", sentences, [marked]) for marked in sentences]
    )
    files = {"held_out": tmp_path / "items", "predictions": tmp_path / "predictions"}
    system = OwnSystem(function="examples.own_systems:rare_words")
    own_attribution.run(system="mine", own_system=system, base=[], attribution_contexts=None, data_seed=0, **files)
    assert [(row.output, row.measures["precision"]) for row in rows(tmp_path)] == [
        ("Winds rise.", hit) for hit in (0, 1, 0)
    ]


def test_a_cloze_scorer_answers_with_its_best_candidate(tmp_path):
    question = Question([["The", "red", "hat", "and", "blue", "cup"]], ["A", "blue", "XXXXX"], "cup", ["hat", "cup"])
    write_questions(tmp_path / "items", [question])
    files = {"questions": tmp_path / "items", "predictions": tmp_path / "predictions"}
    system = OwnSystem(function="examples.own_systems:same_neighbours")
    own_scorer.run(system="mine", own_system=system, saved=[], data_seed=0, **files)
    assert rows(tmp_path)[0].output == "cup"


@pytest.mark.parametrize(
    ("code", "described", "message"),
    [
        ("def g(a, b): return 1", {}, "does not exist: .*py has no such function"),
        ("def f(a): return 1", {}, r"takes \(a\), but is called with \(a, b\): too many"),
        ("def f(a, b): return 1", {"settings": {"size": 2}}, r"called with \(a, b, size=...\)"),
        ("def f(a, b, model): return 1", {}, "Add `with_model: true`"),
        ("def f(a, b): return '1'", {}, "returned '1' for item 0. It should return one finite number"),
        ("def f(a, b): return float('nan')", {}, "returned nan for item 0"),
        ("def f(a, b): pass", {}, "returned None for item 0"),
        ("def f(a, b): return [1, 2]", {}, r"returned \[1, 2\] for item 0"),
        ("def f(a, b): return 1 / 0", {}, "failed on item 0: ZeroDivisionError"),
        ("import not_installed", {}, "failed while it was imported: ModuleNotFoundError"),
        ("def f(a, b): return [(0, 2)]", {"kind": "aligner"}, r"pairs \(i, j\) .* i below 2 and j below 2"),
        ("def f(a, b): return [(-1, 0)]", {"kind": "aligner"}, r"returned \[\(-1, 0\)\]"),
        ("def f(a, b): return 0.5", {"kind": "aligner"}, "returned 0.5 for item 0"),
    ],
)
def test_a_wrong_function_is_named_with_what_was_expected(tmp_path, code, described, message):
    (tmp_path / f"{(module := f'mine_{next(NUMBERS)}')}.py").write_text(code)
    with pytest.raises(InputError, match=rf"The own system mine \({module}:f\) .*{message}"):
        run_on_pairs(tmp_path, function=f"{module}:f", **described)


def test_a_file_that_an_installed_module_hides_is_refused(tmp_path):
    (tmp_path / "json.py").write_text("def dumps(a, b): return 1")
    with pytest.raises(InputError, match="hidden by an installed module"):
        run_on_pairs(tmp_path, function="json:dumps")


@pytest.mark.parametrize(
    ("described", "message"),
    [
        ({"function": "nowhere.mine:f"}, "the project has no file nowhere/mine.py"),
        ({"function": "broken:f"}, "broken.py, line 2, is not valid Python"),
        ({"function": "examples.own_systems:rare_words", "files": ["weights"]}, "lists weights .* does not exist"),
    ],
)
def test_a_missing_or_broken_file_is_found_while_planning(tmp_path, described, message):
    (tmp_path / "broken.py").write_text("import os\ndef f(:\n")
    with pytest.raises(InputError, match=message):
        OwnSystem(**described).fingerprint()


def test_a_listed_file_counts_by_its_content(tmp_path):
    system, fingerprints = OwnSystem(function="examples.own_systems:rare_words", files=["weights"]), []
    for content in "121":
        (tmp_path / "weights").write_text(content)
        fingerprints.append(system.fingerprint())
    assert fingerprints[0] == fingerprints[2] != fingerprints[1]
