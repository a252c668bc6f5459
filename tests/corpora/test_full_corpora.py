"""The full corpora's readers, on small files in their formats."""

import json

import pytest
from tests.workflow import stand_ins

from pellucid.corpora.catalogue import read_catalogue
from pellucid.corpora.news import read_highlighted_articles
from pellucid.corpora.nli import read_simcse_triplets
from pellucid.corpora.personachat import parse_dialogues, read_dialogues, turns_of
from pellucid.errors import InputError
from pellucid.experiments.focus.steps.data import full_news
from pellucid.files import read_jsonl, read_lines
from pellucid.focus.examples import FocusExample, HeldOutExample
from pellucid.focus.settings import HighlightSettings
from pellucid.pipeline.outcome import Splits


def test_parlais_format_gives_the_turns_that_its_json_copy_has(mirror):
    dialogues = parse_dialogues(read_lines(mirror / "personachat/valid_self_original_no_cands.txt"), "valid")
    assert len(turns_of(dialogues)) == 7801
    assert dialogues == read_dialogues(mirror / "personachat/En_persona_test.json")


def test_a_line_that_is_no_turn_is_named():
    with pytest.raises(InputError, match="train, line 2: expected"):
        parse_dialogues(["1 your persona: i row.", "2 hello"], "train")


def test_simcses_quoted_cells_are_whole(tmp_path):
    (path := tmp_path / "nli.csv").write_text('sent0,sent1,hard_neg\n"A cat, ""Tom"".",A pet.,A dog.\n')
    assert [(row.a, row.negative) for row in read_simcse_triplets(path)] == [('A cat, "Tom".', "A dog.")]
    path.write_text("<html>")
    with pytest.raises(InputError, match="sent0, sent1 and hard_neg"):
        read_simcse_triplets(path)


def test_highlights_keep_their_sentences_past_an_empty_piece(tmp_path):
    row = {
        "article_splits": ["It rained", " ", " The port shut", "Why?"],
        "highlight_split_index": [2],
        "split": "test",
    }
    (path := tmp_path / "highlights.json").write_text(json.dumps([row | {"summary": "Rain .\nPort shut"}]))
    (found,) = read_highlighted_articles(path)
    assert (found.text, found.summary) == ("It rained. The port shut. Why?", "Rain. Port shut.")
    assert [found.text[span.start : span.end] for span in found.sources] == ["The port shut."]


def test_full_news_is_counted_and_never_trains_on_a_highlighted_article(root, tmp_path):
    files = [tmp_path / f"train-0000{n}-of-00003.parquet" for n in range(3)] + [tmp_path / "dailymail_highlight.json"]
    for path in files[:3]:
        stand_ins.official_news(root / "data/sample", path)
    files[3].write_text(stand_ins.news_highlights(root / "data/sample", None))
    splits = Splits(*(tmp_path / name for name in Splits._fields))
    sizes = dict.fromkeys(["train_size", "dev_contexts", "test_contexts"])
    settings = {"files": files, "article_words": 700, "data_seed": 1, "examples": splits, **sizes}

    outcome = full_news.run(**settings, published_rows={"train": 24})
    assert outcome.notes == {"train_size": 23, "dev_size": 8, "test_size": 8}
    first, held_out = read_jsonl(splits.train, FocusExample)[0], read_jsonl(splits.test, HeldOutExample)[0]
    assert first.target == " ".join(sentence.text for sentence in first.sentences[:2])
    assert held_out.target == " ".join(span.text for span in held_out.highlights)
    (entry,) = (entry for entry in read_catalogue(root / "data/catalogue.tsv") if entry.path.endswith(files[0].name))
    with pytest.raises(InputError, match="has 24 train rows, and its makers publish 287,113"):
        full_news.run(**settings, published_rows=entry.published_rows)


def test_a_summary_gets_a_highlight_for_each_of_its_sentences():
    settings = HighlightSettings(max_sentences=1, min_nats=None, per_target_sentence=True)
    assert settings.choose(range(20), target_sentences=3) == [19, 18, 17]
