from pathlib import Path

import pytest

from pellucid.corpora.books import Book
from pellucid.corpora.examples import LabelledText
from pellucid.errors import InputError
from pellucid.experiments.aoa.steps import own_books
from pellucid.experiments.focus.settings import OwnPairs
from pellucid.experiments.focus.steps.data.own import own_pairs
from pellucid.experiments.params import Params
from pellucid.experiments.rcmd.steps.data.own_pairs import read_splits as read_own_pairs
from pellucid.experiments.selfexplain.steps.data import own as own_texts
from pellucid.files import read_jsonl
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.outcome import Splits
from pellucid.pipeline.params import load_params


def own_splits(data, seed):
    splits = Splits(*(Path(data.path).with_name(name) for name in Splits._fields))
    own_texts.run(files=[], own_data=data, train_size=None, data_seed=seed, texts=splits)
    return [read_jsonl(path, LabelledText) for path in splits]


@pytest.fixture
def file(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines))
        return str(tmp_path / name)

    return write


def test_a_given_test_file_is_kept_out_of_training_and_shares_its_labels(file):
    path = file("all.csv", "body,label", *(f"text {n},{'Yes' if n % 2 else 'No'}" for n in range(42)))
    test = file("test.csv", "body,label", "Text  0,no", "text 1,YES")
    train, dev, test = own_splits(OwnData(path=path, test=test, columns={"text": "body"}), 0)
    assert (len(train), len(dev), [row.label for row in test]) == (36, 4, ["No", "Yes"])
    assert len({row.text for row in train + dev + test}) == 42


def test_a_missing_column_is_explained_in_the_terms_of_params_yaml(file):
    with pytest.raises(InputError, match=r"columns: \{text: NAME\}"):
        own_splits(OwnData(path=file("all.csv", "body,label", "a,b")), 0)


@pytest.mark.parametrize("score", ["1,234", "nan", "high"])
def test_a_score_that_is_unclear_is_refused(file, score):
    with pytest.raises(InputError, match=f"line 3: the score '{score}'"):
        read_own_pairs(OwnData(path=file("all.csv", "a;b;score", "a;b;3,5", f"c;d;{score}")), 0)


def test_marks_are_scored_as_whole_sentences_and_never_trained_on(file):
    rows = [f"Line {n} is {'[[here]]' if n < 3 else 'here'}. More.,Target" for n in range(10)]
    train, ((dev,),), _ = own_pairs(OwnPairs(path=file("all.csv", "source,target", *rows)), 0)
    assert dev.highlights == dev.sentences[:1]
    assert [row.highlights for (row,) in train] == [[]] * 8
    with pytest.raises(InputError, match="nothing to score"):
        own_pairs(OwnPairs(path=file("all.csv", "source,target", "A,b", "C,d", "E,f")), 0)


def test_books_are_held_out_whole(root, tmp_path):
    splits, data = (
        Splits(*(tmp_path / name for name in Splits._fields)),
        OwnData(path=str(root / "data/sample/stories")),
    )
    own_books.run(files=[], data_seed=0, tokenised=splits, own_data=data)
    titles = [[book.title for book in read_jsonl(path, Book)] for path in splits]
    assert list(map(len, titles)) == [5, 1, 1]
    assert len({title for split in titles for title in split}) == 7


def test_params_can_name_a_set_only_once_it_is_described(root):
    def load(**group):
        return load_params(root / "params.yaml", Params, {"focus": group})

    assert load(own_data={"mine": {"path": "x"}}, datasets=["mine"]).focus.is_news("mine")
    for group, message in [
        ({"datasets": ["mine"]}, "or a name in own_data"),
        ({"own_data": {"sst2": {"path": "x"}}}, "that Pellucid does not use"),
        ({"own_data": {"mine": {"path": "x", "colums": {}}}}, "Did you mean columns"),
    ]:
        with pytest.raises(InputError, match=message):
            load(**group)
