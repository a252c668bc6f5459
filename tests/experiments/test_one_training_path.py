"""Given the same data and settings, `fit_*` and the pipeline's steps train the same weights."""

import pytest
from safetensors.torch import load_file

from pellucid import fit_classifier, fit_generator
from pellucid.corpora.examples import LabelledText, hold_out
from pellucid.corpora.tables import read_table
from pellucid.experiments.focus.steps import attribute, highlights
from pellucid.experiments.focus.steps import train as train_vectors
from pellucid.experiments.selfexplain.steps import concepts, train
from pellucid.files import hash_folder, write_jsonl
from pellucid.focus import recipe as focus_recipe
from pellucid.focus.examples import FocusExample
from pellucid.focus.settings import HighlightSettings
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.phrases import parse_examples
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.text.sentences import split_sentences
from pellucid.training.trained import DEV_SHARE, SEED


@pytest.fixture
def reviews(root):
    return read_table(root / "data/sample/reviews/train.tsv", LabelledText)[:24]


def test_a_classifier_with_a_long_text(reviews, tiny_encoder, chart_parser, tmp_path):
    rows = [*reviews, LabelledText(" ".join(row.text for row in reviews), reviews[0].label)]
    fitted = fit_classifier(
        [row.text for row in rows], [row.label for row in rows], backbone=str(tiny_encoder), epochs=1
    )
    fitted.model.save(tmp_path / "fitted")

    splits = hold_out(rows, DEV_SHARE, SEED, text=lambda row: row.text, stratum=lambda row: row.label)
    assert rows[-1] in splits[0]
    for name, split in zip(["train", "dev"], splits, strict=True):
        write_jsonl(tmp_path / name, parse_examples(chart_parser, split))
    shared = {"train": tmp_path / "train", "backbone": str(tiny_encoder), "store": tmp_path / "store"}
    settings = {key: fitted.settings[key] for key in ("model", "training", "seed")}
    concepts.run(**shared, concepts=ConceptSettings(), max_tokens=settings["model"].max_tokens)
    train.run(**shared, **settings, dev=tmp_path / "dev", parser=ParserSettings(), classifier=tmp_path / "stepped")
    ours, theirs = (hash_folder(tmp_path / name) for name in ("fitted", "stepped"))
    # `fit_classifier` goes on to give the label layer and the concepts its held-out texts too.
    assert ours["encoder/model.safetensors"] == theirs["encoder/model.safetensors"]
    ours, theirs = (load_file(tmp_path / name / "layers.safetensors") for name in ("fitted", "stepped"))
    assert {name for name in ours if not ours[name].equal(theirs[name])} == {"label_output.weight", "label_output.bias"}


def test_focus_vectors(reviews, tiny_t5, tmp_path):
    sources = [f"{first.text} {second.text}" for first, second in zip(reviews[:12], reviews[12:], strict=True)]
    fitted = fit_generator(sources, ["a good film"] * 12, backbone=str(tiny_t5), epochs=1)
    fitted.model.save_vectors(tmp_path / "fitted")

    rows = [FocusExample(source, "a good film", split_sentences(source)) for source in sources]
    known, dev = hold_out(rows, DEV_SHARE, SEED, text=lambda row: row.source)
    write_jsonl(tmp_path / "train", known)
    write_jsonl(tmp_path / "dev", focus_recipe._highlighted(fitted.model, dev))
    files = {name: tmp_path / name for name in ("train", "attributed", "highlighted", "dev", "vectors")}
    sizes = {"shard": 0, "shards": 1, "highlight_size": None, "memory_mb": 256, "data_seed": 0}
    attribute.run(
        base=tiny_t5, train=files["train"], attributed=files["attributed"], highlight_mixed_precision=False, **sizes
    )
    highlights.run(
        attributed=[files["attributed"]],
        highlights=HighlightSettings(max_sentences=1),
        highlighted=files["highlighted"],
    )
    files = {name: files[name] for name in ("highlighted", "dev", "vectors")}
    train_vectors.run(with_highlights=True, base=tiny_t5, training=fitted.settings["training"], seed=SEED, **files)
    ours, theirs = (load_file(tmp_path / name) for name in ("fitted", "vectors"))
    assert ours["bias"].any()
    assert all(ours[name].equal(theirs[name]) for name in ours)
