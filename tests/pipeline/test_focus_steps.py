import json
from dataclasses import replace

import numpy as np
import pytest

from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.pipeline.outcome import Splits
from pellucid.pipeline.params import load_params
from pellucid.pipeline.steps.focus import data, highlights, precision, score
from pellucid.pipeline.steps.focus.systems import SIBLING, TEXT_METRICS, VECTORS, Prediction
from pellucid.text.sentences import split_sentences

TEXT = "Ferries stop. Winds rise. Shops close."
FIRST, SECOND, THIRD = SENTENCES = split_sentences(TEXT)
BOOTSTRAP = {"dataset": "a", "split": "test", "resamples": 100, "data_seed": 0}


def test_news_takes_dialogues_values_where_it_gives_none(root):
    focus = load_params(root / "params.yaml", {"preset": "cpu", "focus": {"training": {"learning_rate": 0.5}}}).focus
    assert focus.changes("personachat") == {}
    assert (focus.news.training.learning_rate, focus.changes("cnn_dailymail")["focus.model.prompt"]) == (
        0.5,
        "summarize:",
    )


def test_news_is_trained_on_no_labelled_article_copy_or_target_whose_facts_were_cut(tmp_path):
    def labelled(id_, split, summary, places):
        places = {"annotations": [{"pos": [own.start, own.end]} for own in SENTENCES], "rel_sent_positions": places}
        return {"original_id": id_, "split": split, "document": f"{TEXT} {id_}", "gen_summary": summary, **places}

    contents = {
        "cnn_reference": [
            labelled("x", "test", "No ferry .", [1, 2]),
            labelled("x", "test", "Shut .", [3]),
            labelled("y", "train", "Wind .", [2]),
        ],
        "cnn_train_articles": {"a": "Rain [[sic]] fell. It fell all day. Then it froze.", "x": "Labelled."},
        "cnn_train_human_responses": {"a": "Rain all day\nIt froze\nRain fell", "x": "Labelled"},
        "cnndm_val500": {"0": {"id": "b", "article": f"{TEXT} y", "reference": "A copy ."}},
    }
    for name, content in contents.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    files, splits = list(tmp_path.iterdir()), Splits(*(tmp_path / name for name in Splits._fields))
    sizes = {"train_size": None, "dev_contexts": None, "test_contexts": None, "utterances": 1, "article_words": 8}
    data.run(dataset="cnn_dailymail", files=files, data_seed=0, examples=splits, **sizes)
    assert [(row.source, row.target) for row in read_jsonl(splits.train, FocusExample)] == [
        ("Rain [sic] fell. It fell all day.", target) for target in ("Rain all day.", "Rain fell.")
    ]
    held_out = [row for path in splits[1:] for row in read_jsonl(path, HeldOutExample)]
    assert [(row.target, row.highlights, row.sibling_highlights) for row in held_out] == [
        ("Wind.", [SECOND], None),
        ("No ferry.", [FIRST, SECOND], [THIRD]),
        ("Shut.", [THIRD], [FIRST, SECOND]),
    ]


def test_highlights_are_written_for_people_and_read_back_for_training(tmp_path):
    scored = [span.scored(value) for span, value in zip(SENTENCES, [1.234, -1, 3], strict=True)]
    write_jsonl(shard := tmp_path / "0", [highlights.Attributed(TEXT, "Shut.", scored)])
    settings = highlights.HighlightSettings(share=0.6, min_nats=1)
    highlights.run(attributed=[shard], highlights=settings, highlighted=(path := tmp_path / "all"))
    marked = "[[Ferries stop.]] Winds rise. [[Shops close.]]"
    assert json.loads(path.read_text()) == {"target": "Shut.", "source": marked, "nats": [1.23, 3]}
    assert highlights.read_highlighted(path) == [FocusExample(TEXT, "Shut.", [], [FIRST, THIRD])]


@pytest.mark.parametrize("tiny_generator", ["t5"], indirect=True)
def test_a_highlight_that_was_cut_off_is_a_miss_and_is_counted(tiny_generator, tmp_path):
    from pellucid import FocusGenerator, FocusSettings

    generator = FocusGenerator.load(tiny_generator)
    generator.settings = FocusSettings(max_source_tokens=4)  # Part of the first sentence
    generator.save(tmp_path / "model")
    row = HeldOutExample(TEXT, "Shops shut.", SENTENCES, [THIRD], persona=2)
    write_jsonl(tmp_path / "rows", [row, replace(row, highlights=[FIRST], context=1, lost_highlights=1)])
    files = {"base": tmp_path / "model", "held_out": tmp_path / "rows"}
    scores = precision.run(**files, attribution_contexts=None, memory_mb=9, **BOOTSTRAP).scores
    table = {(own.system, own.metric): round(own.value) for own in scores}
    assert [table[system, "precision"] for system in ("random", "word_overlap", "loo", "attention")] == [33, 50, 50, 50]
    assert [table[system, "persona_precision"] for system in ("random", "last_sentence", "loo")] == [50, 0, 100]
    assert table["random", "persona_precision_minus_loo"] == -50
    assert [table["cut_off", f"percent_of_rows_losing_{kind}"] for kind in ("some", "all")] == [100, 50]


def test_the_sibling_is_compared_only_where_its_highlight_differs(tmp_path):
    siblings = [[SECOND], [FIRST], None]
    rows = [HeldOutExample(TEXT, "", [], [FIRST], context=n, sibling_highlights=own) for n, own in enumerate(siblings)]
    write_jsonl(tmp_path / "rows", rows)
    for system, perplexities, likeness in [
        (VECTORS, [2, 4, 8], 0.5),
        (SIBLING, [4, 1, 1], 0.2),
        ("unsteered", [8] * 3, 0.4),
    ]:
        first, *others = (Prediction(float(np.log(own)), 1) for own in perplexities)
        first = replace(first, output="", likeness=dict.fromkeys(TEXT_METRICS, likeness))
        write_jsonl(tmp_path / system, [first, *others])
    files = {"held_out": tmp_path / "rows", "predictions": tmp_path / VECTORS}
    scores = score.run(system=VECTORS, **files, rivals=[tmp_path / SIBLING, tmp_path / "unsteered"], **BOOTSTRAP).scores
    table = {(own.system.rpartition("_against_")[2], own.metric): (round(own.value), own.n) for own in scores}
    assert (table[VECTORS, "perplexity"], table[VECTORS, "rouge1"]) == ((4, 3), (50, 1))
    assert [table[rival, "percent_of_rows_won"] for rival in (SIBLING, "unsteered")] == [(100, 1), (83, 3)]
    assert table["unsteered", "perplexity_minus_rival_in_percent"] == (-50, 3)
    assert table["unsteered", "rouge1_minus_rival"] == (10, 1)
