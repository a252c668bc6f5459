"""A real Stanza tagger and parser, trained offline in seconds. They are far too small to parse well."""

import json
from unittest import mock

import pytest

from pellucid.text.trees import flatten, read_trees

TREES = """
(ROOT (S (NP-SBJ (DT The) (NN dog)) (VP (VBD slept)) (. .)))
(ROOT (S (NP-SBJ (DT The) (JJ old) (NN cat)) (VP (VBD saw) (NP (DT a) (NN bird))) (. .)))
(ROOT (S (NP-SBJ (NN Rain)) (VP (VBD fell) (PP (IN on) (NP (DT the) (NN roof)))) (. .)))
(ROOT (S (NP-SBJ (PRP It)) (VP (VBD did) (RB n't) (VP (VB stop))) (. !)))
(ROOT (S (NP-SBJ (PRP It)) (VP (VBZ 's) (ADJP (`` ") (JJ fine) ('' "))) (. .)))
(ROOT (NP (NP (DT A) (NN bird)) (PRN (-LRB- -LRB-) (NP (DT a) (NN crow)) (-RRB- -RRB-))))
(ROOT (INTJ (UH Wow)))
"""
SENTENCES = [flatten(tree) for tree in read_trees(TREES)]


def flags(**options):
    return [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]


def write_vectors(path):
    import torch
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab

    vocab = PretrainedWordVocab(sorted({word.lower() for sentence in SENTENCES for word in sentence.words}))
    vectors = torch.randn(len(vocab), 8, generator=torch.Generator().manual_seed(0))
    Pretrain(vocab=vocab, emb=vectors).save(str(path))


def train_tagger(work, **shared):
    from stanza.models import tagger

    lines = []
    for sentence in SENTENCES:
        for n, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
            # The universal column has one tag throughout, so that a backend that reads it is caught.
            lines.append(f"{n + 1}\t{word}\t_\tX\t{tag}\t_\t{n}\t{'dep' if n else 'root'}\t_\t_\n")
        lines.append("\n")
    data = work / "tags.conllu"
    data.write_text("".join(lines))
    sizes = ["hidden", "deep_biaff_hidden", "composite_deep_biaff_hidden", "word_emb", "tag_emb", "transformed"]
    shape = {f"{name}_dim": 16 for name in sizes} | {"num_layers": 1, "no_char": True}
    schedule = {"max_steps": 40, "eval_interval": 40, "lr": 0.03, "dropout": 0, "word_dropout": 0}
    tagger.main(flags(train_file=data, eval_file=data, **shape, **schedule, **shared))


def train_parser(work, **shared):
    from stanza.models import constituency_parser
    from stanza.models.constituency import parser_training

    data = work / "trees.mrg"
    data.write_text(TREES)
    shape = {"hidden_size": 32, "delta_embedding_dim": 8, "num_lstm_layers": 1, "pattn_num_layers": 0}
    schedule = {"epochs": 1, "epoch_size": 140, "train_batch_size": 7, "optim": "adamw", "learning_rate": 0.02}
    switches = {"no_retag": True, "no_multistage": True, "no_checkpoint": True}
    # The scorer of the development set needs Java, and only chooses among epochs.
    with (
        mock.patch.object(parser_training, "EvaluateParser"),
        mock.patch.object(parser_training, "run_dev_set", return_value=(1.0, None, None)),
    ):
        constituency_parser.main(flags(train_file=data, eval_file=data, **shape, **schedule, **switches, **shared))


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    """Laid out as `stanza.download` leaves a folder."""
    pytest.importorskip("stanza")
    folder, work = tmp_path_factory.mktemp("stanza"), tmp_path_factory.mktemp("stanza_training")
    vectors = folder / "en/pretrain/tiny.pt"
    write_vectors(vectors)
    shared = {"wordvec_pretrain_file": vectors, "lang": "en", "shorthand": "en_tiny", "save_name": "tiny.pt"}
    train_tagger(work, save_dir=folder / "en/pos", cpu=True, **shared)
    train_parser(work, save_dir=folder / "en/constituency", cpu=True, seed=0, **shared)

    model = {"tiny": {"dependencies": [{"model": "pretrain", "package": "tiny"}]}}
    processors = {"tokenize": {"tiny": {}}, "pos": model, "constituency": model}
    english = {"lang_name": "English", "packages": {"default": dict.fromkeys(processors, "tiny")}, **processors}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
    return folder
