"""The six commands that read texts and show evidence."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from pellucid.cli.inputs import candidates_of, check_each, gather
from pellucid.cli.loading import load_classifier
from pellucid.cli.options import Column, Csv, Html, Input, Json, Prompt, Sheet, model_option, named
from pellucid.cli.running import prepare, run
from pellucid.corpora.user_files.grid import Columns, Row
from pellucid.errors import InputError

Texts = Annotated[list[str] | None, Argument(metavar="TEXT", help="One or more, unless --input names a file.")]
Generator = Annotated[str, model_option("A saved generator, or any Hugging Face encoder-decoder.")]


def parse(
    texts: Texts = None,
    parser: Annotated[Literal["chart", "stanza"], Option(help="stanza needs the extra of that name.")] = "chart",
    input: Input = None,
    text_column: Column = None,
    sheet: Sheet = None,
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
        [{"text": text} for text in texts or []], input, Columns(["text"], [], named(text=text_column)), sheet
    )
    outputs = prepare("parse", json, html, csv, input)
    from pellucid.parsing.backends import load_parser, show_parses
    from pellucid.parsing.settings import ParserSettings

    backend = load_parser(ParserSettings(backend=parser))
    run(rows, lambda batch: show_parses(backend, parser, [row["text"] for row in batch]), outputs, batch_size=256)


def classify(
    model: Annotated[str, model_option("A saved classifier, or any Hugging Face one, which is explained post hoc.")],
    texts: Texts = None,
    ranking: Annotated[
        Literal["predicted_deletion", "lil", "lil_paper"] | None,
        Option(help="How a saved classifier scores phrases. The default is predicted_deletion."),
    ] = None,
    verify: Annotated[int, Option(min=0, metavar="N", help="Really delete each text's N strongest phrases.")] = 0,
    input: Input = None,
    text_column: Column = None,
    sheet: Sheet = None,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Label texts, and show the phrases behind each label.

    A phrase's score is the fall in the label's log odds without it. A negative one is evidence against the label.

    \b
    Examples:
      pellucid classify --model model "My card was charged twice."
      pellucid classify --model model --input new.csv --html why.html
      pellucid classify --model distilbert/distilbert-base-uncased-finetuned-sst-2-english "Slow, but lovely."
    """
    rows = gather(
        [{"text": text} for text in texts or []], input, Columns(["text"], [], named(text=text_column)), sheet
    )
    outputs = prepare("classify", json, html, csv, input)
    from pellucid import PostHocClassifier

    classifier = load_classifier(model)
    post_hoc = isinstance(classifier, PostHocClassifier)
    if post_hoc and ranking:
        raise InputError(
            f"--ranking is for Pellucid's own classifiers. {model} is explained by really deleting phrases."
        )
    options: dict[str, Any] = {} if post_hoc else {"ranking": ranking or "predicted_deletion", "verify": verify}
    size = 16 if post_hoc else 512  # FAISS searches a few hundred queries one by one, and more as a matrix
    run(
        rows,
        lambda batch: classifier.classify_many([row["text"] for row in batch], **options),
        outputs,
        batch_size=size,
    )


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
    input: Input = None,
    a_column: Column = None,
    b_column: Column = None,
    sheet: Sheet = None,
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
    rows = gather([{"a": a, "b": b}], input, Columns(["a", "b"], [], named(a=a_column, b=b_column)), sheet)
    outputs = prepare("compare", json, html, csv, input)
    from pellucid import RCMDScorer

    scorer = RCMDScorer.load() if model is None else RCMDScorer.load(model)
    long = [row for row in rows if sum(map(len, row.cells.values())) > 1000]
    check_each(long, lambda row: scorer.check_lengths(row["a"], row["b"], method))
    run(
        rows,
        lambda batch: scorer.compare_many([(row["a"], row["b"]) for row in batch], method),
        outputs,
        batch_size=512,
    )


def attribute(
    model: Generator,
    source: Annotated[str | None, Option(metavar="TEXT", help="What the model reads.")] = None,
    target: Annotated[str | None, Option(metavar="TEXT", help="The output to explain. The default is its own.")] = None,
    prompt: Prompt = None,
    method: Annotated[
        Literal["loo", "attention", "gradient_norm", "gradient_x_input"], Option(help="loo leaves each sentence out.")
    ] = "loo",
    input: Input = None,
    source_column: Column = None,
    target_column: Column = None,
    sheet: Sheet = None,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Find the sentences of a source that led to an output.

    Under loo, a score is the fall in the output's log probability without that sentence. Influence is not truth.

    \b
    Examples:
      pellucid attribute --model facebook/bart-large-cnn --source "$(cat article.txt)"
      pellucid attribute --model google/flan-t5-small --prompt summarize: --input pairs.csv --html why.html
    """
    columns = Columns(["source"], ["target"], named(source=source_column, target=target_column))
    rows = gather([{"source": source, "target": target}], input, columns, sheet)
    outputs = prepare("attribute", json, html, csv, input)
    from pellucid import FocusGenerator

    generator = FocusGenerator.load(model)

    def explain(row: Row) -> object:
        return generator.attribute(row["source"], row.cells.get("target"), prompt=prompt, method=method)

    run(rows, lambda batch: list(map(explain, batch)), outputs)


def steer(
    model: Generator,
    sources: Texts = None,
    strength: Annotated[float, Option(min=0, metavar="NUMBER", help="0 is unsteered, and over 1 is stronger.")] = 1.0,
    prompt: Prompt = None,
    method: Annotated[
        Literal["focus_vectors", "attention_offset", "padding"] | None,
        Option(help="The default is the model's focus vectors, or the attention offset if it has none."),
    ] = None,
    input: Input = None,
    source_column: Column = None,
    sheet: Sheet = None,
    json: Json = False,
    html: Html = None,
    csv: Csv = None,
) -> None:
    """Generate from a source, following its [[highlights]].

    \b
    Examples:
      pellucid steer --model model "The port closed. [[The school lost its roof.]]"
      pellucid steer --model model --input marked.csv --strength 1.5 --json
    """
    from pellucid.focus.examples import read_marks

    columns = Columns(["source"], [], named(source=source_column))
    rows = gather([{"source": source} for source in sources or []], input, columns, sheet)
    check_each(rows, lambda row: read_marks(row["source"]))
    outputs = prepare("steer", json, html, csv, input)
    from pellucid import FocusGenerator

    generator = FocusGenerator.load(model)
    if strength:
        check_each(rows, lambda row: generator.check_highlights(*read_marks(row["source"]), prompt=prompt))

    def follow(row: Row) -> object:
        return generator.steer(row["source"], strength=strength, prompt=prompt, method=method)

    run(rows, lambda batch: list(map(follow, batch)), outputs)


def answer(
    model: Annotated[str, Option(metavar="DIR", help="A saved reader.")],
    document: Annotated[str | None, Option(metavar="TEXT", help="The text that holds the answer.")] = None,
    query: Annotated[str | None, Option(metavar="TEXT", help="A sentence with XXXXX in place of one word.")] = None,
    candidates: Annotated[str | None, Option(metavar="A,B,...", help="The default is the document's words.")] = None,
    pretrained: Annotated[bool, Option("--pretrained", help="Add a masked language model's score.")] = False,
    input: Input = None,
    document_column: Column = None,
    query_column: Column = None,
    candidates_column: Column = None,
    sheet: Sheet = None,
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
    rows = gather([typed], input, Columns(["document", "query"], ["candidates"], names), sheet)
    check_each(rows, lambda row: ask(row["document"], row["query"], candidates_of(row)))
    outputs = prepare("answer", json, html, csv, input)
    from pellucid import AoAReader

    reader = AoAReader.load(model)

    def fill(row: Row) -> object:
        return reader.answer(row["document"], row["query"], candidates_of(row), pretrained=pretrained)

    run(rows, lambda batch: list(map(fill, batch)), outputs)
