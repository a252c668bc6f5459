import logging
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from pellucid.corpora.treebanks import read_treebank
from pellucid.errors import InputError
from pellucid.models.backbones import load_encoder
from pellucid.parsing.backends import load_parser
from pellucid.parsing.chart import ChartParser
from pellucid.parsing.chart_model import best_trees
from pellucid.parsing.evaluate import bracket_counts, bracket_f1, brackets, right_branching
from pellucid.parsing.settings import ChartSettings, ParserSettings
from pellucid.parsing.train import train_parser
from pellucid.pipeline.tables import read_scores
from pellucid.text.trees import flatten, read_trees
from pellucid.training.settings import TrainingSettings

TREES = [
    flatten(tree)
    for tree in read_trees("""
    (S (NP (DT the) (JJ old) (NN film)) (VP (VBZ has) (NP (DT a) (NN plot))) (. .))
    (S (NP (NP (DT the) (NN end)) (PP (IN of) (NP (DT the) (NN book)))) (VP (VBD fell)))
    """)
]


@pytest.mark.parametrize("words", [1, 2, 7])
def test_cky_finds_the_tree_that_exhaustive_search_does(words):
    gains = np.random.default_rng(words).random((words + 1, words + 1), dtype=np.float32)

    @cache
    def best(start, end):
        return gains[start, end] + max((best(start, k) + best(k, end) for k in range(start + 1, end)), default=0)

    _, spans = best_trees(np.stack([1 - gains, gains]))
    assert len(set(spans)) == 2 * words - 1
    assert sum(gains[span] for span in spans) == pytest.approx(best(0, words))


def test_the_bundled_parser_finds_phrases_and_tags(chart_parser):
    (parse,) = chart_parser.parse(["The old dog didn't sleep in the garden."])
    assert {("The old dog", "NP"), ("in the garden", "PP")} <= {(p.text, p.label) for p in parse.phrases}
    assert " ".join(word.label for word in parse.words) == "DT JJ NN VBD RB VB IN DT NN ."


def test_any_text_gives_nested_spans_of_itself(chart_parser):
    texts = ["", "Wow (really)! 🙂 It's “fine”.\n\nNext one.", " ", "\u200b", "and so on " * 90, "x" * 3000]
    for text, parse in zip(texts, chart_parser.parse(texts), strict=True):
        assert "".join(word.text for word in parse.words) == "".join(text.split())
        assert all(text[span.start : span.end] == span.text for span in parse.words + parse.phrases)
        assert not any(a.start < b.start < a.end < b.end for a, b in combinations(parse.phrases, 2))


def test_a_parse_does_not_depend_on_its_batch_mates(chart_parser):
    short, long = "Rain fell on the roof.", "After the long, dry summer that nobody had expected, rain fell at last."
    assert chart_parser.parse([short, long]) == chart_parser.parse([short]) + chart_parser.parse([long])


def test_tagging_keeps_each_sentence_in_place(chart_parser):
    tags = chart_parser.tag([["Dogs", "are", "animals", "."], [], ["word"] * 130])
    assert (tags[0], tags[1], len(tags[2])) == (["NNS", "VBP", "NNS", "."], [], 130)


def test_a_string_is_not_parsed_letter_by_letter(chart_parser):
    with pytest.raises(InputError, match="list of texts"):
        chart_parser.parse("a text")
    with pytest.raises(InputError, match="list of words"):
        chart_parser.tag(["a", "sentence"])


def test_brackets_ignore_punctuation_single_words_and_the_whole_sentence():
    assert brackets(TREES[0]) == {(0, 3), (3, 6), (4, 6)}
    assert bracket_f1(bracket_counts([right_branching(TREES[0].words)], TREES[:1])) == pytest.approx(200 * 2 / 7)


def test_training_fits_a_few_trees_and_the_result_can_be_loaded(tiny_encoder, tmp_path):
    parser, _ = train_parser(
        load_encoder(tiny_encoder),
        TREES,
        TREES,
        settings=ChartSettings(layers=[1], hidden_size=32, dropout=0),
        training=TrainingSettings(epochs=80, batch_size=2, learning_rate=0.02, evaluations=1),
        credit="Test trees",
        seed=0,
    )
    parser.save(tmp_path / "parser")
    loaded = load_parser(ParserSettings(folder=str(tmp_path / "parser")))
    assert loaded.parse_words([tree.words for tree in TREES]) == TREES


def test_the_bundled_weights_have_the_published_score(chart_parser, root, mirror):
    gold = [tree for path in mirror.glob("gum/test/*") for tree in read_treebank(path)]
    table = {(row.system, row.metric): row.value for row in read_scores(root / "reports/cpu/chart_parser.csv")}
    f1 = bracket_f1(bracket_counts(chart_parser.parse_words([tree.words for tree in gold]), gold))
    assert f1 == pytest.approx(table["chart", "unlabelled_f1"], abs=0.1)


def test_counting_a_long_sentences_tokens_logs_no_warning(caplog, monkeypatch):
    parser, words = ChartParser.load(), ["xqzvkjwpqzxv"] * 70
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    with caplog.at_level(logging.WARNING, "transformers"):
        (parsed,) = parser.parse_words([words])
    assert list(parsed.words) == words
    assert not caplog.records
