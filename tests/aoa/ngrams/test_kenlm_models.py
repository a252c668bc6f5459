import sys

import pytest

from pellucid.aoa.ngrams.kenlm_models import KenLM, check_order, estimate, find_lmplz, max_order
from pellucid.aoa.ngrams.kneser_ney import KneserNey
from pellucid.errors import InputError, SetupError

needs_lmplz = pytest.mark.skipif(find_lmplz() is None, reason="lmplz is not built: scripts/build_kenlm.sh")
ESTIMATORS = [pytest.param("lmplz", marks=needs_lmplz), "builtin"]

TEXT = [
    ["the", "wolf", "ran", "into", "the", "wood", "and", "the", "fox", "ran", "after", "the", "wolf"],
    [],
    ["the", "<s>", "old mill", "</s>", "", "<unk>", "stood\n"],
    ["the", "fox", "slept"],
]
QUERIES = [*TEXT, ["the", "hen", "ran", "into", "the", "wood"], ["<unk>", "old", "mill"]]


def assert_models_text(path, text, order):
    loaded, expected = KenLM(path), KneserNey(text, order)
    for sentence in QUERIES:
        assert loaded.score(sentence) == pytest.approx(expected.score(sentence), abs=1e-4)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Hide the real programs, and give a way to put a shell script beside Python or on the PATH."""
    monkeypatch.setattr(sys, "executable", str(tmp_path / "venv" / "python"))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))

    def install(name, script=""):
        program = tmp_path / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return program

    return install


@pytest.mark.parametrize("text", [TEXT, [], [[]]], ids=["story", "no sentences", "empty sentence"])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_one_file_is_written_and_loads_quietly(estimator, text, tmp_path, capfd, caplog):
    path = tmp_path / "my models" / "global.tmp"
    assert estimate(text, path, 8, estimator) == estimator
    assert list(path.parent.iterdir()) == [path]
    assert_models_text(path, text, 8)
    assert capfd.readouterr() == ("", "")
    assert not caplog.records


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_estimating_again_gives_the_same_bytes(estimator, tmp_path):
    estimate(TEXT, tmp_path / "first", 8, estimator)
    estimate(TEXT, tmp_path / "second", 8, estimator)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@needs_lmplz
def test_auto_prefers_lmplz(tmp_path):
    assert estimate(TEXT, tmp_path / "model", 3) == "lmplz"


@needs_lmplz
def test_auto_survives_a_text_on_which_lmplz_estimates_a_discount_of_zero(tmp_path, caplog):
    text = [["a"]] + [["b", "c"]] * 2 + [list("defghij")] * 3
    assert estimate(text, tmp_path / "model", 2) == "builtin"
    assert "discount of zero" in caplog.text
    assert_models_text(tmp_path / "model", text, 2)


def test_auto_warns_and_falls_back_without_the_programs(install, tmp_path, caplog, capfd):
    assert estimate(TEXT, tmp_path / "model", 8) == "builtin"
    assert "lmplz is not installed" in caplog.text
    assert_models_text(tmp_path / "model", TEXT, 8)
    assert capfd.readouterr() == ("", "")


def test_asking_for_a_missing_lmplz_says_how_to_build_it(install, tmp_path):
    with pytest.raises(SetupError, match=r"build_kenlm\.sh"):
        estimate(TEXT, tmp_path / "model", 3, "lmplz")
    assert not list(tmp_path.iterdir())


def test_a_failing_lmplz_is_reported_in_its_own_words(install, tmp_path):
    install("venv/lmplz", "echo 'No space left' >&2; exit 3")
    with pytest.raises(SetupError, match="status 3: No space left"):
        estimate(TEXT, tmp_path / "model", 3, "lmplz")


def test_a_failing_build_binary_leaves_a_model_that_loads(install, tmp_path, caplog):
    install("path/build_binary", "exit 1")
    estimate(TEXT, tmp_path / "model", 3, "builtin")
    assert "ARPA format" in caplog.text
    assert_models_text(tmp_path / "model", TEXT, 3)


def test_lmplz_is_sought_beside_python_and_then_on_the_path(install):
    assert find_lmplz() is None
    assert install("path/lmplz") == find_lmplz()
    assert install("venv/lmplz") == find_lmplz()


def test_max_order_is_the_highest_that_loads(tmp_path):
    KneserNey(TEXT, max_order()).write_arpa(tmp_path / "highest")
    assert_models_text(tmp_path / "highest", TEXT, max_order())
    KneserNey(TEXT, max_order() + 1).write_arpa(tmp_path / "beyond")
    with pytest.raises(SetupError, match=rf"MAX_ORDER={max_order() + 1} (pip install|bash scripts)"):
        KenLM(tmp_path / "beyond")


def test_orders_that_kenlm_cannot_load_are_refused():
    with pytest.raises(InputError, match="at least 2"):
        check_order(1)
    with pytest.raises(SetupError, match=r"MAX_ORDER=99 (pip install|bash scripts)"):
        check_order(99)


def test_an_unknown_estimator_is_refused_with_the_choices(tmp_path):
    with pytest.raises(InputError, match="auto, lmplz or builtin"):
        estimate(TEXT, tmp_path / "model", 3, "srilm")


def test_a_missing_query_module_says_how_to_install_it(tmp_path, monkeypatch):
    KneserNey(TEXT, 2).write_arpa(tmp_path / "model")
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(SetupError, match=r"MAX_ORDER=8 (pip install|bash scripts)"):
        KenLM(tmp_path / "model")


@pytest.mark.parametrize("content", [None, b"", b"not a model\n", b"\xff\xfe\x80 not text\n"])
def test_a_missing_or_damaged_model_is_named(content, tmp_path):
    if content is not None:
        (tmp_path / "global.lm").write_bytes(content)
    with pytest.raises(InputError, match=r"global\.lm"):
        KenLM(tmp_path / "global.lm")
