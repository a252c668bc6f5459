"""Every reader against its corpus's known counts."""

from functools import partial

import numpy as np
import pytest

from pellucid.corpora.books import read_cbt_books
from pellucid.corpora.catalogue import read_catalogue
from pellucid.corpora.examples import LabelledText
from pellucid.corpora.glue import read_glue_sst2
from pellucid.corpora.ists import read_ists
from pellucid.corpora.nli import build_triplets
from pellucid.corpora.personachat import read_dialogues, read_highlights, shares_dialogue, turns_of
from pellucid.corpora.sst import read_sst2, read_sst5
from pellucid.corpora.trec import read_trec
from pellucid.corpora.treebanks import read_tree_file, read_treebank
from pellucid.corpora.user_files.books import read_book
from pellucid.experiments.focus.steps.data.news import news
from pellucid.experiments.rcmd.steps.data import pairs
from pellucid.experiments.rcmd.steps.data.triplets import read_inferences
from pellucid.experiments.selfexplain.steps.data import subj, trec
from pellucid.files import read_jsonl, sha256
from pellucid.focus.examples import dialogue_example
from pellucid.pipeline.outcome import Splits
from pellucid.rcmd.baselines import overlap_alignment
from pellucid.rcmd.chunks import alignment_f1, overlaps


def test_the_catalogue_describes_the_files(root, mirror):
    entries = [entry for entry in read_catalogue(root / "data/catalogue.tsv") if entry.bytes != "unknown"]
    found = [((mirror / entry.path).stat().st_size, sha256(mirror / entry.path)) for entry in entries]
    assert found == [(entry.bytes, entry.sha256) for entry in entries] != []


@pytest.mark.parametrize(("split", "trees", "polar"), [("train", 8544, 6920), ("dev", 1101, 872), ("test", 2210, 1821)])
def test_sst(mirror, split, trees, polar):
    rows = read_sst2(mirror / f"sst/{split}.txt")
    assert (len(read_sst5(mirror / f"sst/{split}.txt")), len(rows)) == (trees, polar)
    assert not any(escape in row.text for row in rows for escape in ("-LRB-", "\\", "\xa0"))


@pytest.mark.parametrize(("fine", "labels"), [(False, 6), (True, 50)])
def test_trec(mirror, fine, labels):
    train, test = (read_trec(mirror / f"trec/{name}.label", fine=fine) for name in ("train_5500", "TREC_10"))
    assert (len(train), len(test), len({row.label for row in train})) == (5452, 500, labels)
    assert len({row.text for row in train} & {row.text for row in test}) == 10


@pytest.mark.parametrize(
    ("dataset", "corpus", "sizes"), [("trec6", "trec", [500, 500]), ("subj", "subj", [1000, 1000])]
)
def test_the_splits_made_here_share_no_text(mirror, dataset, corpus, sizes, tmp_path):
    paths = Splits(*(tmp_path / name for name in Splits._fields))
    read = partial(trec.run, dataset=dataset) if corpus == "trec" else subj.run
    read(files=list((mirror / corpus).iterdir()), train_size=None, data_seed=1, texts=paths)
    splits = [read_jsonl(path, LabelledText) for path in paths]
    texts = [{row.text for row in rows} for rows in splits]
    assert [len(rows) for rows in splits[1:]] == sizes
    assert len(set.union(*texts)) == sum(map(len, texts))
    assert sum(map(len, splits)) == (10_000 if dataset == "subj" else pytest.approx(5952, abs=40))


def test_glue_sst2(mirror):
    assert [len(read_glue_sst2(mirror / f"sst2_glue/{split}.tsv")) for split in ("train", "dev")] == [67349, 872]


@pytest.mark.parametrize(
    ("folder", "trees", "transcription_marks"),
    [("masc", 4716, 136), ("gum/train", 2387, 0), ("gum/dev", 304, 0), ("gum/test", 347, 0)],
)
def test_treebanks(mirror, folder, trees, transcription_marks):
    # GUM's files have no final newline. Joined and counted by line, they seem to hold 2,334, 297 and 340 trees.
    files = list((mirror / folder).iterdir())
    sentences = [sentence for path in files for sentence in read_treebank(path)]
    assert sum(len(read_tree_file(path)) for path in files) == trees
    assert len(sentences) == trees - transcription_marks
    assert not any("-" in label for sentence in sentences for label, _, _ in sentence.constituents)


def test_similarity_benchmarks(mirror):
    sizes = {"stsb": [1500, 1379], "sick_r": [500, 4927], "sts12": [0, 3108], "sts13": [0, 1500]}
    sizes |= {"sts14": [0, 3750], "sts15": [0, 3000], "sts16": [0, 1186]}
    files = {name: list((mirror / name.removesuffix("_r")).iterdir()) for name in sizes}
    assert {name: list(map(len, pairs.read_splits(name, files[name]))) for name in sizes} == sizes


@pytest.mark.parametrize(("name", "train", "official"), [("images", 750, 86.14), ("headlines", 756, 88.66)])
def test_word_overlap_gets_the_alignment_f1_that_semevals_scorer_gives_it(mirror, name, train, official):
    assert len(read_ists(mirror / f"ists/train/STSint.input.{name}.wa")) == train
    gold = read_ists(mirror / f"ists/test/STSint.testinput.{name}.wa")
    rows = np.array([overlaps(pair, overlap_alignment(pair)) for pair in gold])
    assert (len(gold), round(alignment_f1(rows), 2)) == (375, official)


def test_nli(mirror):
    rows = read_inferences(list(mirror.glob("*nli*/*")))
    triplets = build_triplets(rows)
    assert len(rows) == 19666 + 11330 + 2974 + 2490
    assert len(set(triplets)) == len(triplets) == pytest.approx(10200, rel=0.04)


def test_personachat(mirror):
    dialogues = [dialogue for path in mirror.glob("personachat/*.json") for dialogue in read_dialogues(path)]
    turns = turns_of(dialogues)
    assert (len(dialogues), len(turns)) == (2000, 15117)
    assert not any("__SILENCE__" in turn.history for turn in turns)


def test_personachat_highlights(mirror):
    dev, test = (read_highlights(mirror / "personachat_highlight/persona_highlight.json", s) for s in ("dev", "test"))
    assert (len(dev), len(test)) == (1008, 2894)
    assert [turn.history for turn in test[::2]] == [turn.history for turn in test[1::2]]
    assert sum(bool(turn.persona_highlights) for turn in test) / len(test) == pytest.approx(0.86, abs=0.005)
    # About 900 rows begin as a dev row does. Histories are cut at the front, so more than those overlap one.
    assert 904 <= sum(shares_dialogue(test, dev)) < 1100


def test_the_highlights_that_three_utterances_lose(mirror):
    test = read_highlights(mirror / "personachat_highlight/persona_highlight.json", "test")
    kept, whole = ([len(dialogue_example(turn, n).highlights) for turn in test] for n in (3, 1000))
    assert sum(a < b for a, b in zip(kept, whole, strict=True)) == 717
    assert kept.count(0) - whole.count(0) == 133


def test_news(mirror):
    train, dev, test = news([*(mirror / "cnn_dailymail").iterdir(), *(mirror / "sourcesum").iterdir()], 300)
    assert [(len(split), sum(map(len, split))) for split in (dev, test)] == [(122, 323), (69, 182)]
    assert len(train) == pytest.approx(1900, rel=0.02)


def test_cbt(mirror):
    assert [len(read_cbt_books(mirror / f"cbt/cbt_{split}.txt")) for split in ("valid", "test")] == [5, 5]


def test_gutenberg(mirror):
    books = [read_book(path) for path in mirror.glob("gutenberg/*.txt")]
    words = [word.lower() for book in books for sentence in book.sentences for word in sentence]
    assert len(books) == 29
    assert sum(word[0].isalpha() for word in words) == pytest.approx(2_000_000, rel=0.1)
    assert {"donations", "etext", "ebook", "refund"}.isdisjoint(words)
