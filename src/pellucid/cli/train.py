"""`pellucid train`: a model from a user's own file, with its held-out scores beside baselines."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from pellucid.cli.inputs import candidates_of
from pellucid.cli.options import STYLE, Column, Encoding, Prompt, Question, Sheet, SkipBadRows, model_option, named
from pellucid.cli.running import require_new_files
from pellucid.cli.training_run import TrainingRun
from pellucid.corpora.user_files.decoding import read_user_text
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import good_rows, read_rows, same_labels
from pellucid.errors import InputError

app = Typer(**STYLE)

GRADES = "score|label|duplicate|similar|related|match|same"
"""Columns with such names say how alike a pair is."""

Data = Annotated[Path, Option(metavar="FILE", help="CSV, TSV, JSON Lines, xlsx or Parquet. - is standard input.")]
Out = Annotated[Path, Option(metavar="DIR", help="Where to save the model. Only an earlier model is replaced.")]
Encoder = Annotated[str | None, model_option("The encoder to start from. The default is MiniLM.")]
Epochs = Annotated[int | None, Option(min=1, metavar="N", help="The default suits the amount of data.")]
BatchSize = Annotated[int | None, Option(min=1, metavar="N", help="Lower it if memory runs out.")]
Rate = Annotated[float | None, Option(metavar="NUMBER", help="The default suits the default model.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="For the split, the weights and the order.")]
Mlflow = Annotated[bool, Option(help="Log a run to mlflow/mlflow.db or MLFLOW_TRACKING_URI, if MLflow is installed.")]


@app.callback()
def _about() -> None:
    """Train a model on your own data.

    \b
    Examples:
      pellucid train classify --data tickets.csv --out model
      pellucid train answer --data books --out reader
    """


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@app.command()
def classify(
    data: Data,
    out: Out,
    model: Encoder = None,
    frozen: Annotated[bool, Option("--frozen", help="Leave the encoder as it is. This is much faster.")] = False,
    suspects: Annotated[
        Path | None, Option(metavar="FILE", help="Write all the rows whose labels may be wrong, as CSV.")
    ] = None,
    text_column: Column = None,
    label_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = 13,
    mlflow: Mlflow = True,
) -> None:
    """A classifier, from the columns text and label.

    \b
    Example:
      pellucid train classify --data tickets.xlsx --text-column body --label-column team --out model
    """
    rows = read_rows(
        data,
        Columns(["text", "label"], [], named(text=text_column, label=label_column)),
        sheet,
        encoding,
        skip_bad_rows,
    )
    labels = same_labels([row["label"] for row in rows])
    if len(set(labels)) < 2:
        raise InputError(f"A classifier needs two labels or more, and every row of {data} has {labels[0]!r}.")
    require_new_files({"--suspects": suspects}, data)
    if suspects is not None and suspects.resolve().is_relative_to(out.resolve()):
        raise InputError(f"--suspects {suspects} is inside --out, which holds the model alone.")
    run = TrainingRun("classify", data, out, mlflow)
    from pellucid import fit_classifier

    options = _given(backbone=model, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed)
    from pellucid.cli.suspects import show_suspects

    texts, findings = [row["text"] for row in rows], partial(show_suspects, rows, suspects)
    run.train(fit_classifier, texts, labels, frozen=frozen, findings=findings, **options)


@app.command()
def compare(
    data: Data,
    out: Out,
    model: Encoder = None,
    a_column: Column = None,
    b_column: Column = None,
    negative_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = 13,
    mlflow: Mlflow = True,
) -> None:
    """A scorer, from the columns a and b, which mean the same, and an optional negative.

    \b
    Example:
      pellucid train compare --data paraphrases.csv --out scorer
    """
    names = named(a=a_column, b=b_column, negative=negative_column)
    rows = read_rows(data, Columns(["a", "b"], ["negative"], names), sheet, encoding, skip_bad_rows)
    for grade in rows[0].others:
        if re.search(GRADES, grade[0], re.IGNORECASE) and len({row.others.get(grade) for row in rows}) > 1:
            raise InputError(
                f"{data} grades its pairs in the column {grade[0]!r}, but every pair is learned as a match. Keep the "
                "rows that mean the same, and remove that column."
            )
    run = TrainingRun("compare", data, out, mlflow)
    from pellucid import fit_scorer

    options = _given(backbone=model, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed)
    negatives = [row.cells.get("negative") for row in rows]
    run.train(fit_scorer, [row["a"] for row in rows], [row["b"] for row in rows], negatives, **options)


@app.command()
def steer(
    data: Data,
    out: Out,
    model: Annotated[
        str | None, model_option("An encoder-decoder or a chat model. The default is flan-t5-small.")
    ] = None,
    fine_tune: Annotated[
        bool | None, Option(help="First train the whole model on the task. By default, only flan-t5-small is.")
    ] = None,
    question: Question = None,
    prompt: Prompt = None,
    source_column: Column = None,
    question_column: Column = None,
    target_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = 13,
    mlflow: Mlflow = True,
) -> None:
    """Focus vectors, from the columns source and target.

    A source may mark the [[part behind its target]]. Otherwise that is found by leaving out each sentence.
    A chat model needs only texts, in the column source or text, and writes its own targets.

    \b
    Examples:
      pellucid train steer --model HuggingFaceTB/SmolLM2-135M-Instruct --data texts.csv --out focused
      pellucid train steer --data headlines.csv --prompt summarize: --out generator
    """
    from pellucid.focus.examples import read_marks

    names = named(source=source_column, target=target_column, question=question_column)
    columns = Columns(["source", "target"], ["question"], names)
    either = Columns(["source"], ["text", "target", "question"], names, stand_ins={"source": "text"})
    rows = read_rows(data, columns if model is None else either, sheet, encoding, skip_bad_rows)
    if with_targets := any("target" in row.cells for row in rows):
        rows = good_rows(
            rows, replace(either, required=["source", "target"], optional=["text", "question"]).check, skip_bad_rows
        )

    def source(row: Row) -> str:
        return row.cells.get("source") or row["text"]

    rows = good_rows(rows, lambda row: read_marks(source(row)), skip_bad_rows)
    run = TrainingRun("steer", data, out, mlflow)
    from pellucid import fit_generator

    options = _given(backbone=model, epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed)
    targets = [row["target"] for row in rows] if with_targets else None
    options["question"] = [row.cells.get("question", question) for row in rows]
    run.train(fit_generator, list(map(source, rows)), targets, fine_tune=fine_tune, prompt=prompt, **options)


@app.command()
def answer(
    data: Annotated[
        Path, Option(metavar="DIR|FILE", help="Books in .txt files, a table, or questions in CBT's format.")
    ],
    out: Out,
    order: Annotated[int, Option(min=2, metavar="N", help="Of the n-gram models. The paper's is 8.")] = 5,
    pretrained_model: Annotated[
        str | None, Option(metavar="NAME|DIR", help="A masked language model, for `answer --pretrained`.")
    ] = None,
    document_column: Column = None,
    query_column: Column = None,
    answer_column: Column = None,
    candidates_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    epochs: Epochs = None,
    batch_size: BatchSize = None,
    learning_rate: Rate = None,
    seed: Seed = 13,
    mlflow: Mlflow = True,
) -> None:
    """A reader, from books, or from the columns document, query, answer and optional candidates.

    \b
    Examples:
      pellucid train answer --data books --out reader
      pellucid train answer --data questions.csv --pretrained-model FacebookAI/roberta-base --out reader
    """
    names = named(document=document_column, query=query_column, answer=answer_column, candidates=candidates_column)
    training_data = _books_or_questions(
        data, Columns(["document", "query", "answer"], ["candidates"], names), sheet, encoding, skip_bad_rows
    )
    run = TrainingRun("answer", data, out, mlflow)
    from pellucid import fit_reader

    options = _given(epochs=epochs, batch_size=batch_size, learning_rate=learning_rate, seed=seed)
    run.train(fit_reader, training_data, order=order, pretrained_model=pretrained_model, **options)


def _books_or_questions(
    data: Path, columns: Columns, sheet: str | None, encoding: str | None, skip_bad_rows: bool
) -> list[Any]:
    from pellucid.aoa.asking import make_question
    from pellucid.corpora.cloze import BLANK, parse_questions
    from pellucid.corpora.user_files.books import books_in, read_book

    if data.is_dir():
        return [read_book(path, encoding) for path in books_in(data)]
    if data.suffix.lower() == ".txt":
        text = read_user_text(data, encoding)
        if BLANK not in text:
            return [read_book(data, encoding)]
        if re.match(r"\s*1 ", text):
            return parse_questions(text.split("\n"), str(data))
    questions = []

    def add(row: Row) -> None:
        questions.append(make_question(row["document"], row["query"], row["answer"], candidates_of(row)))

    good_rows(read_rows(data, columns, sheet, encoding, skip_bad_rows), add, skip_bad_rows)
    return questions
