import json
from dataclasses import replace

import numpy as np
import pytest

from pellucid.experiments.focus.steps import highlights, model_free, precision
from pellucid.experiments.focus.steps.data import news
from pellucid.experiments.focus.systems import ATTRIBUTIONS, MODEL_FREE, SIBLING, VECTORS
from pellucid.files import read_jsonl, write_jsonl
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.pipeline.outcome import Splits
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.text.sentences import split_sentences

TEXT = "Ferries stop. Winds rise. Shops close."
FIRST, SECOND, THIRD = SENTENCES = split_sentences(TEXT)


def test_news_takes_dialogues_values_where_it_gives_none(declared):
    systems = declared("focus", {"training": {"learning_rate": 0.5}}).systems
    dialogue, article = (systems[VECTORS, dataset].settings for dataset in ("personachat", "cnn_dailymail"))
    assert [settings["focus.training"]["learning_rate"] for settings in (dialogue, article)] == [0.5, 0.5]
    assert [settings["focus.model"]["prompt"] for settings in (dialogue, article)] == ["", "summarize:"]


def test_news_is_trained_on_no_labelled_article_copy_or_target_whose_facts_were_cut(tmp_path):
    def labelled(id_, split, summary, places):
        places = {"annotations": [{"pos": [span.start, span.end]} for span in SENTENCES], "rel_sent_positions": places}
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
    sizes = {"train_size": None, "dev_contexts": None, "test_contexts": None, "article_words": 8}
    news.run(files=files, data_seed=0, examples=splits, **sizes)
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
def test_a_highlight_that_was_cut_off_is_a_miss_and_is_counted(declared, tiny_generator, tmp_path):
    from pellucid import FocusGenerator, FocusSettings

    generator = FocusGenerator.load(tiny_generator)
    generator.settings = FocusSettings(max_source_tokens=4)  # Part of the first sentence
    generator.save(tmp_path / "model")
    row = HeldOutExample(TEXT, "Shops shut.", SENTENCES, [THIRD], persona=2)
    study = declared("focus")
    task = study.task("attribution", "personachat")
    study.write(task, [row, replace(row, highlights=[FIRST], context=1, lost_highlights=1)])
    shared = {"held_out": study.path(task.source), "attribution_contexts": None, "data_seed": 0}
    free, attributed = (study.path(task.entry(name).file.format(seed=13)) for name in ("random", "loo"))
    model_free.run(**shared, predictions=free)
    precision.run(**shared, base=tmp_path / "model", methods=list(ATTRIBUTIONS), memory_mb=9, predictions=attributed)
    table = {key: round(score.value) for key, score in study.table(task, *MODEL_FREE, *ATTRIBUTIONS, "cut_off").items()}
    assert [table[system, "precision"] for system in ("random", "word_overlap", "loo", "attention")] == [33, 50, 50, 50]
    assert [table[system, "persona_precision"] for system in ("random", "last_sentence", "loo")] == [50, 0, 100]
    assert table["random", "persona_precision_minus_loo"] == -50
    assert [table["cut_off", f"percent_of_rows_losing_{kind}"] for kind in ("some", "all")] == [100, 50]


def test_the_sibling_is_compared_only_where_its_highlight_differs(declared):
    def predicted(perplexities, likeness):
        first, *others = ({"perplexity": [float(np.log(value)), 1]} for value in perplexities)
        return [
            Predictions("", [Prediction(n, "", row) for n, row in enumerate([first | {"rouge1": likeness}, *others])])
        ]

    study, siblings = declared("focus"), [[SECOND], [FIRST], None]
    rows = [
        HeldOutExample(TEXT, "", [], [FIRST], context=n, sibling_highlights=spans) for n, spans in enumerate(siblings)
    ]
    systems = {
        VECTORS: predicted([2, 4, 8], 0.5),
        SIBLING: predicted([4, 1], 0.2),
        "unsteered": predicted([8] * 3, 0.4),
    }
    study.write(task := study.task("steering", "personachat"), rows, **systems)
    table = {key: (round(score.value), score.n) for key, score in study.table(task, *systems).items()}
    assert (table[VECTORS, "perplexity"], table[VECTORS, "rouge1"]) == ((4, 3), (50, 1))
    assert [table[f"{VECTORS}_against_{name}", "percent_of_rows_won"] for name in (SIBLING, "unsteered")] == [
        (100, 1),
        (83, 3),
    ]
    assert table[f"{VECTORS}_against_unsteered", "perplexity_minus_rival_in_percent"] == (-50, 3)
    assert table[f"{VECTORS}_against_unsteered", "rouge1_minus_rival"] == (10, 1)


@pytest.mark.parametrize(("shared", "n"), [([True, False, False], 2), ([False] * 3, None), ([True] * 3, None)])
def test_unseen_dialogues_have_rows_of_their_own_only_where_they_are_some_of_all(declared, shared, n):
    study = declared("focus")
    rows = [HeldOutExample(TEXT, "", [], context=place, shares_dev_dialogue=seen) for place, seen in enumerate(shared)]
    unigram = Predictions("", [Prediction(item, "", {"perplexity": [1, 1]}) for item in range(3)])
    study.write(task := study.task("steering", "personachat/unseen_dialogues"), rows, unigram=[unigram])
    assert [score.n for score in study.table(task, "unigram").values()] == ([n] if n else [])
