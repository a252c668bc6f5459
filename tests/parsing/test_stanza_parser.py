"""The Stanza backend, run on a tiny real model. Its parses are poor, so these tests look at structure."""

import json
import shutil
import sys
from itertools import combinations
from unittest import mock

import pytest

from pellucid.errors import SetupError
from pellucid.parsing import backends, stanza_parser
from pellucid.parsing.backends import load_parser
from pellucid.parsing.parser import MAX_WORDS
from pellucid.parsing.settings import ParserSettings
from pellucid.text.sentences import split_sentences
from pellucid.text.words import split_words

stanza = pytest.importorskip("stanza")

TEXTS = {
    "plain": "The old cat saw a bird.",
    "one word": "Wow",
    "brackets": "A bird (a crow) sat [sic] on {the} roof :)",
    "bracket names": "Write -LRB- for ( and -RRB- for ).",
    "quotes": "“It’s fine,” she said, \"or 'so' ``they'' say.\"",
    "contractions": "I can't, you won't and they'd've gone.",
    "emoji": "Naïve cafe\u0301 🙂 👍🏽 猫\u200b!",
    "long word": "See " + "x" * 3000 + " here.",
    "column marks": "_ | # = a_b \\ / *",
    "sentences": "  The dog slept.  Rain fell\ton the roof!\n\nIt didn't stop.\n",
}


def load(folder):
    return load_parser(ParserSettings(backend="stanza", folder=str(folder)))


def predicting(tree):
    from stanza.models.constituency.lstm_model import LSTMModel
    from stanza.models.constituency.tree_reader import read_trees

    return mock.patch.object(LSTMModel, "parse_tagged_words", return_value=read_trees(tree))


def offsets(spans):
    return [(span.start, span.end) for span in spans]


@pytest.fixture(autouse=True)
def no_network_or_chart_parser(monkeypatch):
    # pytest.fail raises a BaseException, which the backend cannot turn into a SetupError.
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("Stanza tried to download"))
    monkeypatch.setattr(backends.ChartParser, "load", lambda *_: pytest.fail("the chart parser stood in"))


@pytest.fixture(scope="module")
def parser(stanza_folder):
    with mock.patch("requests.Session.send", side_effect=AssertionError("Stanza tried to download")):
        return load(stanza_folder)


@pytest.fixture
def spare_folder(stanza_folder, tmp_path):
    return shutil.copytree(stanza_folder, tmp_path / "models")


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_words_are_our_own_and_phrases_nest_over_each_sentence(parser, text):
    (parse,) = parser.parse([text])
    assert offsets(parse.words) == offsets(split_words(text))
    assert all(text[span.start : span.end] == span.text for span in parse.words + parse.phrases)

    phrases, sentences = offsets(parse.phrases), offsets(split_sentences(text))
    assert set(sentences) <= set(phrases)
    assert all(any(first <= start < end <= last for first, last in sentences) for start, end in phrases)
    for a, b in combinations(parse.phrases, 2):
        assert a.end <= b.start or (a.start <= b.start and b.end <= a.end and a.text != b.text)


def test_labels_are_penn_tags_and_bare_categories(parser):
    parses = parser.parse(list(TEXTS.values()))
    tags = {word.label for parse in parses for word in parse.words}
    categories = {phrase.label for parse in parses for phrase in parse.phrases}
    assert len(tags) > 1
    assert tags <= {"DT", "JJ", "NN", "PRP", "VB", "VBD", "VBZ", "IN", "RB", "UH", ".", "``", "''", "-LRB-", "-RRB-"}
    assert categories - {"X"}
    assert categories <= {"S", "NP", "VP", "PP", "ADJP", "PRN", "INTJ", "X"}


@pytest.mark.parametrize(
    ("tree", "phrases"),
    [
        ("(ROOT (S (NP (NN Rain)) (VBD fell)))", [("Rain fell", "S"), ("Rain", "NP")]),
        ("(ROOT (NP (NN Rain)) (VBD fell))", [("Rain fell", "X"), ("Rain", "NP")]),
    ],
)
def test_a_sentence_is_one_phrase_even_if_stanza_makes_none_of_it(parser, tree, phrases):
    with predicting(tree):
        (parse,) = parser.parse(["Rain fell"])
    assert [(phrase.text, phrase.label) for phrase in parse.phrases] == phrases


def test_a_tree_over_other_words_is_refused(parser):
    with predicting("(ROOT (S (NN Snow) (VBD fell)))"), pytest.raises(SetupError, match="changed the words"):
        parser.parse(["Rain fell"])


def test_empty_and_blank_texts_keep_their_place(parser):
    texts = ["", "Wow", " \n\t", TEXTS["sentences"], "", TEXTS["brackets"], "\u00a0"]
    parses = parser.parse(texts)
    assert [parse.text for parse in parses] == texts
    assert [bool(parse.words or parse.phrases) for parse in parses] == [False, True] * 3 + [False]
    assert parses == [parser.parse([text])[0] for text in texts]
    assert parser.parse([]) == []


def test_a_run_on_sentence_is_parsed_in_pieces(parser):
    (parse,) = parser.parse(["dog " * (MAX_WORDS + 3)])
    words = parse.words
    assert len(words) == MAX_WORDS + 3
    assert {(0, words[MAX_WORDS - 1].end), (words[MAX_WORDS].start, words[-1].end)} <= set(offsets(parse.phrases))


def test_splitting_the_work_into_calls_changes_nothing(parser, monkeypatch):
    texts = [TEXTS["sentences"], TEXTS["plain"], TEXTS["one word"]]
    at_once = parser.parse(texts)
    monkeypatch.setattr(stanza_parser, "SENTENCES_PER_CALL", 2)
    assert parser.parse(texts) == at_once


def test_tagging_gives_one_tag_a_word_without_the_parser(parser, monkeypatch):
    from stanza.pipeline.constituency_processor import ConstituencyProcessor

    monkeypatch.setattr(ConstituencyProcessor, "process", lambda *_: pytest.fail("tagging ran the parser"))
    sentences = [[], ["Wow"], ["-LRB-", "“", "🙂", "_", "New York", "", ")"], [], ["dog"] * (MAX_WORDS + 3), []]
    tags = parser.tag(sentences)
    assert [len(sentence_tags) for sentence_tags in tags] == [len(sentence) for sentence in sentences]
    assert all(isinstance(tag, str) and tag for sentence_tags in tags for tag in sentence_tags)
    assert parser.tag([[], []]) == [[], []]
    assert parser.tag([]) == []


@pytest.mark.parametrize("name", ["plain", "brackets"])
def test_tagging_agrees_with_parsing(parser, name):
    (parse,) = parser.parse([TEXTS[name]])
    assert parser.tag([[word.text for word in parse.words]]) == [[word.label for word in parse.words]]


def test_the_origin_names_the_folder_and_the_version(parser, stanza_folder):
    assert parser.origin == f"{stanza_folder}@{stanza.__version__}"


def assert_refused(folder):
    with pytest.raises(SetupError, match=r"Set parser\.folder .* or parser\.backend to chart") as caught:
        load(folder)
    assert str(folder) in str(caught.value)


@pytest.mark.parametrize("name", ["missing", "."], ids=["missing", "empty"])
def test_a_folder_without_models_is_refused_and_left_alone(tmp_path, name):
    assert_refused(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("file", ["resources.json", *(f"en/{n}/tiny.pt" for n in ("pretrain", "pos", "constituency"))])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "text"])
def test_a_damaged_download_is_refused(spare_folder, file, damage):
    path = spare_folder / file
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes({"empty": b"", "cut short": path.read_bytes()[:100], "text": b"<html>Not found"}[damage])
    assert_refused(spare_folder)


@pytest.mark.parametrize("processor", ["pos", "constituency"])
def test_a_package_that_lacks_a_model_is_refused(spare_folder, processor):
    path = spare_folder / "resources.json"
    resources = json.loads(path.read_text())
    del resources["en"]["packages"]["default"][processor]
    path.write_text(json.dumps(resources))
    assert_refused(spare_folder)


def test_a_missing_stanza_package_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(SetupError, match=r"pip install .*\[stanza\]"):
        load(tmp_path)


def test_without_a_folder_earlier_downloads_are_reused_and_a_failure_names_the_fix():
    with (
        mock.patch.object(stanza, "Pipeline", side_effect=ConnectionError("no route")) as pipeline,
        pytest.raises(SetupError, match=r"the network: no route\nSet parser\.folder"),
    ):
        load_parser(ParserSettings(backend="stanza"))
    assert pipeline.call_args.kwargs["download_method"] == "reuse_resources"
    assert "dir" not in pipeline.call_args.kwargs
