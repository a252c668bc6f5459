"""The commands that parse, classify, compare and answer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from pellucid.cli.inputs import candidates_of, gather
from pellucid.cli.options import (
    Column,
    Csv,
    Encoding,
    Html,
    Input,
    Json,
    Precision,
    Prompt,
    Sheet,
    SkipBadRows,
    Texts,
    model_option,
    named,
)
from pellucid.cli.running import prepare, run
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.corpora.user_files.rows import good_rows
from pellucid.errors import InputError


def parse(
    texts: Texts = None,
    parser: Annotated[Literal["chart", "stanza"], Option(help="stanza needs the extra of that name.")] = "chart",
    precision: Precision = "exact",
    input: Input = None,
    text_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Show the phrases of English texts.

    \b
    Examples:
      pellucid parse "The old bridge was closed. Nobody minded."
      pellucid parse --input reviews.csv --text-column review --json
    """
    rows = gather(
        [{"text": text} for text in texts or []],
        input,
        Columns(["text"], [], named(text=text_column)),
        sheet,
        encoding,
        skip_bad_rows,
    )
    outputs = prepare("parse", json, html, csv, input)
    from pellucid.parsing.backends import load_parser, show_parses
    from pellucid.parsing.settings import ParserSettings

    backend = load_parser(ParserSettings(backend=parser), precision)
    run(rows, lambda batch: show_parses(backend, parser, [row["text"] for row in batch]), outputs, batch_size=256)


def classify(
    model: Annotated[str, model_option("A saved classifier, or any Hugging Face one, which is explained post hoc.")],
    texts: Texts = None,
    ranking: Annotated[
        Literal["predicted_deletion", "lil", "lil_paper"] | None,
        Option(help="How a saved classifier scores phrases. The default is predicted_deletion."),
    ] = None,
    verify: Annotated[
        int, Option(min=0, metavar="N", help="Really delete each text's N strongest phrases. Those shown always are.")
    ] = 0,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Post hoc, delete every phrase of a long text, which can take minutes.")
    ] = False,
    label: Annotated[
        str | None, Option(metavar="NAME", help="The one to explain. The default is the likeliest.")
    ] = None,
    text_pair: Annotated[str | None, Option(metavar="TEXT", help="A second text, for a model that reads two.")] = None,
    problem_type: Annotated[
        Literal["single_label_classification", "multi_label_classification", "regression"] | None,
        Option(metavar="TYPE", help="single_label_classification, multi_label_classification or regression."),
    ] = None,
    prompt: Prompt = None,
    precision: Precision = "exact",
    input: Input = None,
    text_column: Column = None,
    text_pair_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Label texts, and show the phrases behind each label.

    A phrase's score is the fall in the label's log odds, or a regression's value, without it. A negative one is
    evidence against. LIL gives only an order.

    \b
    Examples:
      pellucid classify --model model "My card was charged twice."
      pellucid classify --model model --input new.csv --html why.html
      pellucid classify --model distilbert/distilbert-base-uncased-finetuned-sst-2-english "Slow, but lovely."
      pellucid classify --model cross-encoder/ms-marco-MiniLM-L6-v2 "When does it open?" --text-pair "It opens at 9."
    """
    columns = Columns(["text"], ["text_pair"], named(text=text_column, text_pair=text_pair_column))
    typed = [{"text": text, "text_pair": text_pair} for text in texts or []] or [{"text_pair": text_pair}]
    rows = gather(typed, input, columns, sheet, encoding, skip_bad_rows)
    if paired := any("text_pair" in row.cells for row in rows):
        rows = good_rows(rows, replace(columns, required=["text", "text_pair"], optional=[]).check, skip_bad_rows)
    outputs = prepare("classify", json, html, csv, input)
    from pellucid import PostHocClassifier, SelfExplainClassifier
    from pellucid.models.saving import is_saved
    from pellucid.selfexplain.deletion.explained import Explained

    if is_saved(Path(model)):
        if given := [
            name
            for name, value in [
                ("text_pair", paired),
                ("--problem-type", problem_type),
                ("--prompt", prompt),
                ("--exhaustive", exhaustive),
            ]
            if value
        ]:
            raise InputError(f"{given[0]} is for Hugging Face classifiers. {model} chooses one label for one text.")
        saved = SelfExplainClassifier.load(model, precision=precision)
        Explained.named(label, saved.config.labels, "single_label_classification")
        options: dict[str, Any] = {"verify": verify, "verify_shown": not json or html is not None, "label": label}

        def explain(batch: Sequence[Row]) -> Sequence[object]:
            return saved.classify_many([row["text"] for row in batch], ranking or "predicted_deletion", **options)

        run(rows, explain, outputs, batch_size=512)
        return
    if ranking:
        raise InputError(
            f"--ranking is for Pellucid's own classifiers. {model} is explained by really deleting phrases."
        )
    post_hoc = PostHocClassifier.load(model, problem_type=problem_type, prompt=prompt, precision=precision)
    Explained.named(label, post_hoc.labels, post_hoc.problem_type)

    def explain_post_hoc(batch: Sequence[Row]) -> Sequence[object]:
        seconds = [row.cells.get("text_pair") for row in batch]
        return post_hoc.classify_many([row["text"] for row in batch], seconds, label=label, exhaustive=exhaustive)

    short = all(sum(map(len, row.cells.values())) < 500 for row in rows)
    run(rows, explain_post_hoc, outputs, batch_size=16 if short else 1)  # A long text is a step of the progress bar


def compare(
    a: Annotated[str | None, Argument(metavar="A", help="The first text.")] = None,
    b: Annotated[str | None, Argument(metavar="B", help="The second.")] = None,
    model: Annotated[
        str | None, model_option("A saved scorer, or any Hugging Face encoder. The default is MiniLM.")
    ] = None,
    method: Annotated[
        Literal["rcmd", "mean_pooling", "exact", "sinkhorn", "unbalanced"] | None,
        Option(help="The transport plan. The default is the model's own, or rcmd."),
    ] = None,
    prompt: Annotated[
        str | None, Option(metavar="TEXT", help="Put before each text, and never evidence, as e5's 'query:' is.")
    ] = None,
    b_prompt: Annotated[
        str | None, Option(metavar="TEXT", help="Another for the second text, such as 'passage:'.")
    ] = None,
    precision: Precision = "exact",
    input: Input = None,
    a_column: Column = None,
    b_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Score how alike two texts are, word by word.

    \b
    Examples:
      pellucid compare "The plan was approved." "The plan was not approved."
      pellucid compare --input pairs.csv --a-column question --b-column duplicate --csv scores.csv
    """
    rows = gather(
        [{"a": a, "b": b}],
        input,
        Columns(["a", "b"], [], named(a=a_column, b=b_column)),
        sheet,
        encoding,
        skip_bad_rows,
    )
    outputs = prepare("compare", json, html, csv, input)
    from pellucid import RCMDScorer

    scorer = RCMDScorer.load(*[] if model is None else [model], prompt=prompt, b_prompt=b_prompt, precision=precision)

    def check_lengths(row: Row) -> None:
        if len(row["a"]) + len(row["b"]) > 1000:
            scorer.check_lengths(row["a"], row["b"], method)

    rows = good_rows(rows, check_lengths, skip_bad_rows)
    run(
        rows,
        lambda batch: scorer.compare_many([(row["a"], row["b"]) for row in batch], method),
        outputs,
        batch_size=512,
    )


def answer(
    model: Annotated[str, Option(metavar="DIR", help="A saved reader.")],
    document: Annotated[str | None, Option(metavar="TEXT", help="The text that holds the answer.")] = None,
    query: Annotated[str | None, Option(metavar="TEXT", help="A sentence with XXXXX in place of one word.")] = None,
    candidates: Annotated[str | None, Option(metavar="A,B,...", help="The default is the document's words.")] = None,
    pretrained: Annotated[bool, Option("--pretrained", help="Add a masked language model's score.")] = False,
    precision: Precision = "exact",
    input: Input = None,
    document_column: Column = None,
    query_column: Column = None,
    candidates_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Fill a blank with a word of a document.

    \b
    Examples:
      pellucid answer --model model --document "$(cat story.txt)" --query "She opened the XXXXX."
      pellucid answer --model model --input questions.csv --csv answers.csv
    """
    from pellucid.aoa.asking import ask

    names = named(document=document_column, query=query_column, candidates=candidates_column)
    typed = {"document": document, "query": query, "candidates": candidates}
    rows = gather([typed], input, Columns(["document", "query"], ["candidates"], names), sheet, encoding, skip_bad_rows)
    rows = good_rows(rows, lambda row: ask(row["document"], row["query"], candidates_of(row)), skip_bad_rows)
    outputs = prepare("answer", json, html, csv, input)
    from pellucid import AoAReader

    reader = AoAReader.load(model, precision=precision)

    def fill(row: Row) -> object:
        return reader.answer(row["document"], row["query"], candidates_of(row), pretrained=pretrained)

    run(rows, lambda batch: list(map(fill, batch)), outputs)
