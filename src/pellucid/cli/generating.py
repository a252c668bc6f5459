"""The commands that attribute and steer a generator's output."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from pellucid.cli.inputs import gather, joined_source, source_of
from pellucid.cli.options import (
    Column,
    Csv,
    Encoding,
    Html,
    Input,
    Json,
    Precision,
    Prompt,
    Question,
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

if TYPE_CHECKING:
    from pellucid import FocusGenerator

Generator = Annotated[str, model_option("A saved generator, or any Hugging Face encoder-decoder or chat model.")]
SystemPrompt = Annotated[str | None, Option(metavar="TEXT", help="For a chat model.")]
Template = Annotated[str | None, Option(metavar="TEXT", help="A chat model's message, with {source} and {question}.")]
MaxTokens = Annotated[int | None, Option(min=4, metavar="N", help="The longest output that the model may write.")]


def attribute(
    model: Generator,
    source: Annotated[str | None, Option(metavar="TEXT", help="What the model reads.")] = None,
    target: Annotated[str | None, Option(metavar="TEXT", help="The output to explain. The default is its own.")] = None,
    question: Question = None,
    prompt: Prompt = None,
    system_prompt: SystemPrompt = None,
    template: Template = None,
    max_target_tokens: MaxTokens = None,
    method: Annotated[
        Literal["loo", "cached_loo", "attention", "gradient_norm", "gradient_x_input"] | None,
        Option(help="loo leaves each sentence out. cached_loo estimates that, and is the default for chat models."),
    ] = None,
    verify: Annotated[int, Option(min=0, metavar="N", help="Under cached_loo, really delete the N best.")] = 0,
    precision: Precision = "exact",
    input: Input = None,
    source_column: Column = None,
    passages_column: Column = None,
    question_column: Column = None,
    target_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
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
      pellucid attribute --model HuggingFaceTB/SmolLM2-360M-Instruct --input rag.jsonl --html why.html
    """
    names = named(source=source_column, passages=passages_column, question=question_column, target=target_column)
    columns = Columns(["source"], ["passages", "question", "target"], names, stand_ins={"source": "passages"})
    rows = gather([{"source": source, "target": target}], input, columns, sheet, encoding, skip_bad_rows)
    rows = good_rows(rows, joined_source, skip_bad_rows)
    outputs = prepare("attribute", json, html, csv, input)
    generator = _load(model, system_prompt, template, max_target_tokens, precision)

    def explain(row: Row) -> object:
        given = source_of(row, question)
        return generator.attribute(**given, target=row.cells.get("target"), prompt=prompt, method=method, verify=verify)

    run(rows, lambda batch: list(map(explain, batch)), outputs)


def steer(
    model: Generator,
    sources: Texts = None,
    strength: Annotated[float, Option(min=0, metavar="NUMBER", help="0 is unsteered, and over 1 is stronger.")] = 1.0,
    question: Question = None,
    prompt: Prompt = None,
    system_prompt: SystemPrompt = None,
    template: Template = None,
    max_target_tokens: MaxTokens = None,
    method: Annotated[
        Literal["focus_vectors", "adaptive_offset", "attention_offset", "padding"] | None,
        Option(help="The default is the model's focus vectors, or else an offset that sets itself."),
    ] = None,
    precision: Precision = "exact",
    input: Input = None,
    source_column: Column = None,
    passages_column: Column = None,
    question_column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    skip_bad_rows: SkipBadRows = False,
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

    names = named(source=source_column, passages=passages_column, question=question_column)
    columns = Columns(["source"], ["passages", "question"], names, stand_ins={"source": "passages"})
    rows = gather([{"source": source} for source in sources or []], input, columns, sheet, encoding, skip_bad_rows)
    rows = good_rows(rows, lambda row: read_marks(joined_source(row)), skip_bad_rows)
    outputs = prepare("steer", json, html, csv, input)
    generator = _load(model, system_prompt, template, max_target_tokens, precision)

    def check_highlights(row: Row) -> None:
        asked = row.cells.get("question", question)
        generator.check_highlights(*read_marks(joined_source(row)), prompt=prompt, question=asked)

    if strength:
        rows = good_rows(rows, check_highlights, skip_bad_rows)

    def follow(row: Row) -> object:
        given = source_of(row, question)
        return generator.steer(**given, strength=strength, prompt=prompt, method=method, with_unsteered=bool(html))

    run(rows, lambda batch: list(map(follow, batch)), outputs)


def _load(
    model: str, system_prompt: str | None, template: str | None, max_target_tokens: int | None, precision: Precision
) -> "FocusGenerator":
    if template is not None and template.count("{source}") != 1:
        raise InputError("--template should have {source} once.")
    from pellucid import FocusGenerator

    generator = FocusGenerator.load(model, precision=precision)
    if (system_prompt or template) and not generator.is_chat:
        raise InputError(f"--system-prompt and --template are for chat models. For {model}, use --prompt.")
    given = {"system_prompt": system_prompt, "template": template, "max_target_tokens": max_target_tokens}
    generator.settings = generator.settings.model_copy(update={k: v for k, v in given.items() if v is not None})
    return generator
