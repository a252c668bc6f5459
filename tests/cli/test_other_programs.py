"""The models in scikit-learn, pandas, other processes and MLflow."""

import pickle
import shutil

import joblib
import numpy as np
import pandas
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from tests.conftest import save_chat_model

from pellucid import (
    AoAReader,
    FocusGenerator,
    PostHocClassifier,
    RCMDScorer,
    SelfExplainClassifier,
    SelfExplainEstimator,
    fit_scorer,
)
from pellucid.errors import InputError
from pellucid.selfexplain.evaluation import require_labels

THINGS = ["film", "book", "game", "play", "story", "music", "plot", "cast"]
TABLE = pandas.DataFrame(
    [(f"{word} {word} {thing}", label) for thing in THINGS for word, label in [("good", 10), ("bad", 2), ("long", 3)]],
    columns=["text", "label"],
    index=range(100, 76, -1),
)


def test_the_estimator_works_in_a_pipeline_and_keeps_the_labels_type(tiny_encoder):
    estimator = SelfExplainEstimator(str(tiny_encoder), frozen=True)
    with pytest.raises(NotFittedError):
        estimator.predict(["good"])
    pipeline = make_pipeline(FunctionTransformer(lambda table: table[["text"]]), estimator)
    assert cross_val_score(pipeline, TABLE, TABLE.label, cv=2, scoring="roc_auc_ovr", error_score="raise").min() > 0.95
    assert pipeline.fit(TABLE, TABLE.label).predict(TABLE).tolist() == TABLE.label.tolist()
    (result,) = estimator.explain(["good good film"])
    expected = [result.probabilities[name] for name in ("2", "3", "10")]
    assert estimator.predict_proba(np.array(["good good film"]))[0] == pytest.approx(expected, abs=1e-5)


def test_every_model_that_has_been_used_gives_the_same_in_another_process(models, tiny_classifier, tmp_path):
    shutil.copytree(models / "answer", tmp_path / "reader")
    calls = [
        (SelfExplainClassifier.load(models / "classify").classify, ["A good film."]),
        (PostHocClassifier.load(tiny_classifier).classify, ["A good film."]),
        (RCMDScorer.load(models / "compare").compare, ["A good film.", "A bad book."]),
        (FocusGenerator.load(models / "steer").steer, ["A film. [[A book.]]"]),
        (FocusGenerator.load(save_chat_model(tmp_path / "chat")).attribute, ["A film. A book.", "Good."]),
        (AoAReader.load(tmp_path / "reader").answer, ["The cat saw a dog.", "The XXXXX ran."]),
    ]
    here = [verb(*arguments) for verb, arguments in calls]
    stored = pickle.dumps(calls)
    shutil.rmtree(tmp_path / "reader")
    (there,) = joblib.Parallel(n_jobs=2)(
        [joblib.delayed(lambda: [verb(*arguments) for verb, arguments in pickle.loads(stored)])()]
    )
    assert [verb(*arguments) for verb, arguments in calls] == here
    assert [result.__html__() for result in there] == [result.__html__() for result in here]
    pickle.loads(stored)[-1][0].__self__.save(tmp_path / "again")
    assert AoAReader.load(tmp_path / "again").answer(*calls[-1][1]).candidates == here[-1].candidates


def test_columns_are_read_by_position_and_a_missing_value_is_none(models, tiny_encoder):
    table = pandas.DataFrame({"a": ["A film.", "A book."], "b": ["Good.", None]}, index=[5, 0])
    generator, scorer = FocusGenerator.load(models / "steer"), RCMDScorer.load(models / "compare")
    results = generator.attribute_many(table.a, table.a, question=table.b)
    assert [(result.source, result.question) for result in results] == [("A film.", "Good."), ("A book.", "")]
    assert [(result.a, result.b) for result in scorer.compare_many(table.dropna())] == [("A film.", "Good.")]
    classifier = SelfExplainClassifier.load(models / "classify")
    with pytest.raises(InputError, match="text at position 2 must be a string"):
        classifier.classify_many(table.b)
    with pytest.raises(InputError, match="one column of texts, and not a whole table"):
        classifier.classify_many(table)
    negatives = TABLE.text.where(TABLE.label == 2) + " not"
    assert fit_scorer(TABLE.text, "a " + TABLE.text, negatives, backbone=str(tiny_encoder), epochs=1).scores


def test_a_parquet_file_gives_what_a_csv_does(pellucid, models, tmp_path):
    table = pandas.DataFrame({"id": [7, None], "Text": ["A good film.", "NA"], "tags": [["a"], []]})
    table.to_parquet(tmp_path / "in.parquet")
    table.to_csv(tmp_path / "in.csv", index=False)
    command = ["classify", "--model", models / "classify", "--json", "--input"]
    found = pellucid(*command, tmp_path / "in.parquet", "--csv", tmp_path / "out.csv").json()
    assert found == pellucid(*command, tmp_path / "in.csv").json()
    written = pandas.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert (written.id.tolist(), written.tags.tolist()) == (["7", ""], ['["a"]', "[]"])
    assert written.runner_up.tolist() == [list(result["probabilities"])[1] for result in found]
    assert written.nearest_example.tolist() == [result["concepts"][0]["source"] for result in found]

    assert "row 2: id is empty" in pellucid(*command, tmp_path / "in.parquet", "--text-column", "id", status=2).err
    assert "should be text" in pellucid(*command, tmp_path / "in.parquet", "--text-column", "tags", status=2).err
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "in.parquet").read_bytes()[:-20])
    assert "cannot be read as a Parquet file" in pellucid(*command, tmp_path / "cut.parquet", status=2).err


@pytest.mark.parametrize(
    ("verb", "columns", "field"),
    [
        ("compare", {"a": ["A film."], "b": ["A book."]}, "links"),
        ("steer", {"source": ["A film. [[A book.]]"]}, "highlights"),
        ("steer", {"passages": [["A film.", "A book."]], "highlights": [[(9, 16)]]}, "highlights"),
        ("steer", {"source": ["A film. A book."], "target": ["Good."]}, "claims"),
        ("answer", {"document": ["The cat saw a dog."], "query": ["The XXXXX ran."]}, "mentions"),
    ],
)
def test_each_kind_of_logged_model_gives_its_evidence(models, verb, columns, field):
    from pellucid.pyfunc import _load_pyfunc

    predicted = _load_pyfunc(str(models / verb)).predict(pandas.DataFrame(columns | {"id": [1]}, index=[9]))
    assert predicted[field][9]


@pytest.mark.parametrize("given", [{"a": "A film.", "b": "A book."}, [["A film.", "A book."]]])
def test_a_logged_model_takes_one_input_or_a_plain_list(models, given):
    from pellucid.pyfunc import _load_pyfunc

    assert _load_pyfunc(str(models / "compare")).predict(given).b.tolist() == ["A book."]


def test_labels_of_every_pandas_type_become_the_same_text():
    for kind in ("int64", "Int64", "float64", "category", "object"):
        assert require_labels(pandas.Series([0, 1], dtype=kind)) == ["0", "1"]
    assert require_labels([np.True_, False]) == ["True", "False"]
    with pytest.raises(InputError, match="label at position 2"):
        SelfExplainEstimator().fit(["a", "b"], pandas.Series(["x", None]))
