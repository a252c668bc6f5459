import io
import math
import tarfile
from dataclasses import replace

import pytest

from pellucid.corpora.books import Book
from pellucid.corpora.cloze import Question, read_questions, write_questions
from pellucid.errors import InputError
from pellucid.experiments.aoa.steps import baselines, evaluate, official_questions, official_text
from pellucid.experiments.aoa.steps.lists import read_lists
from pellucid.experiments.aoa.systems import RERANKERS, ensemble_seeds
from pellucid.files import read_jsonl, write_json, write_jsonl
from pellucid.pipeline.outcome import Splits
from pellucid.pipeline.predictions import Predictions

CBT = "1 The {0} slept .\n2 A fox came .\n3 The XXXXX woke .\t{0}\t\t{0}|fox|absent|\n\n"
CNN = """http://127.0.0.1/story

@entity7 beat @entity70 on monday . fans of @entity3 cheered @entity7

@placeholder lost to @entity7

@entity70

@entity7:Northside
@entity70:Southside
@entity3:Eastside
"""


def archive(path, files):
    with tarfile.open(path, "w:gz") as members:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            members.addfile(member, io.BytesIO(text.encode()))
    return path


def take(path, dataset, word_type):
    built = Splits(*(path.with_name(f"{split}.txt") for split in Splits._fields))
    sizes = {"train_size": None, "dev_size": None, "test_size": None}
    official_questions.run(dataset=dataset, word_type=word_type, files=[path], data_seed=0, built=built, **sizes)
    return list(map(read_questions, built))


@pytest.fixture
def cnn(tmp_path):
    names = [*(f"training/{n}" for n in range(20)), "validation/a", "test/a"]
    files = {f"./cnn/questions/{name}.question": CNN for name in names}
    return archive(tmp_path / "cnn.tgz", files | {"./cnn/questions/test/._a.question": "\0"})


def test_cbts_files_go_to_their_type_and_split(tmp_path):
    files = {
        f"CBTest/data/cbtest_{kind}_{split}.txt": CBT.format(f"{kind}{split[:2]}")
        for kind in ("NE", "CN", "V")
        for split in ("test_2500ex", "train", "valid_2000ex")
    }
    splits = take(archive(tmp_path / "cbt.tar.gz", files), "cbt", "common_nouns")
    assert [[question.answer for question in split] for split in splits] == [["CNtr"], ["CNva"], ["CNte"]]
    assert splits[0][0].candidates == ["CNtr", "fox", "absent"]


def test_cnns_entities_are_numbered_anew_in_each_question(cnn):
    train, dev, test = take(cnn, "cnn", "named_entities")
    assert (len(train), len(dev), len(test)) == (20, 1, 1)
    for question in train:
        (winner, _, loser, *_), (_, _, third, _, again) = question.context
        assert (question.answer, question.query, again) == (loser, ("XXXXX", "lost", "to", winner), winner)
        assert question.candidates == sorted([winner, loser, third]) == ["@entity0", "@entity1", "@entity2"]
    assert len({question.answer for question in train}) == 3


def test_the_n_gram_models_get_each_training_sentence_once(cnn, tmp_path):
    take(cnn, "cnn", "named_entities")
    official_text.run(train=[tmp_path / "train.txt"], text=tmp_path / "text.jsonl")
    (book,) = read_jsonl(tmp_path / "text.jsonl", Book)
    assert [sentence[1] for sentence in book.sentences] == ["beat", "of"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"cnn/questions/test/a.question": CNN}, "has no train questions"),
        ({"cnn/questions/test/a.question": CNN.replace("@placeholder", "who")}, "a.question should have an address"),
    ],
)
def test_a_wrong_archive_is_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        take(archive(tmp_path / "cnn.tgz", files), "cnn", "named_entities")


def test_a_cut_off_archive_is_named(cnn):
    cnn.write_bytes(cnn.read_bytes()[:300])
    with pytest.raises(InputError, match="Cannot read"):
        take(cnn, "cnn", "named_entities")


@pytest.fixture
def scored(tmp_path):
    """One question, whose answer the reader puts last, and only the global and pretrained models like."""
    question = Question([["a", "a", "b", "c"]], ["XXXXX"], "c", ["a", "b", "c"])
    sources = {
        "readers": [{"reader": [0.5, 0.3, 0.2]}, {"reader": [0.1, 0.2, 0.7]}],
        "averaged": [{"reader": [0.01, 0.98, 0.01]}],
        "features": [
            {"global": [0.01, 0.01, 0.9], "local": [0.5, 0.2, 0.2], "word_class": [0.2, 0.5, 0.2]},
            {"pretrained": [0.01, 0.01, 0.9]},
        ],
    }
    files = {name: [tmp_path / f"{name}{n}" for n in range(len(models))] for name, models in sources.items()}
    for name, models in sources.items():
        for path, features in zip(files[name], models, strict=True):
            write_jsonl(path, [{feature: list(map(math.log, values)) for feature, values in features.items()}])
    write_questions(tmp_path / "questions", [question])
    return question, files | {"questions": tmp_path / "questions", "predictions": tmp_path / "predictions"}


def answers(files):
    return {system.key: system.rows[0].output for system in read_jsonl(files["predictions"], Predictions)}


def test_the_ensemble_averages_probabilities(scored):
    question, files = scored
    (candidates,) = read_lists([question], files["readers"], files["features"])[True]
    assert list(map(math.exp, candidates.features["reader"])) == pytest.approx([0.3, 0.25, 0.45])


def test_only_the_pretrained_rows_reach_past_the_n_best(scored, tmp_path):
    weights = {"reranked": {"reader": 0.1, "global": 0.9}, "reranked_with_pretrained": {"pretrained": 1.0}}
    write_json(tuned := tmp_path / "tuned.json", weights)
    evaluate.run(**scored[1], tuned=tuned, combinations={name: RERANKERS[name][2] for name in weights}, n_best=2)
    assert answers(scored[1]) == {
        **{"reader": "a", "reader_without_beta": "b", "ensemble": "c"},
        **{"reranked": "a", "n_best_oracle": "a", "reranked_with_pretrained": "c"},
    }


def test_the_best_n_gram_model_is_chosen_on_dev(scored, tmp_path):
    question, files = scored
    write_questions(dev := tmp_path / "dev", [replace(question, answer="b")])
    shared = {name: files[name] for name in ("questions", "features", "predictions")}
    baselines.run(**shared, dev=dev, dev_features=files["features"])
    assert [answers(files)[name] for name in ("best_ngram", "global_ngram", "most_frequent_candidate")] == [*"bca"]


def test_no_two_seeds_ensembles_share_a_reader(declared):
    setup = declared("aoa", {"extra_seeds": [101, 102, 13]}, extra_seeds=[14]).setup
    assert [ensemble_seeds(setup, seed) for seed in setup.seeds] == [[13, 101, 102], [14, 14101, 14102]]
