"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

STYLE: dict[str, Any] = {
    "add_completion": False,
    "no_args_is_help": True,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,  # Plain help is quicker, and keeps [[marks]] as they are
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 110},
}

Texts = Annotated[list[str] | None, Argument(metavar="TEXT", help="One or more, unless --input names a file.")]
Input = Annotated[
    Path | None,
    Option("--input", metavar="FILE", help="CSV, TSV, JSON Lines, xlsx, Parquet or plain lines. - is standard input."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of an xlsx file, if several have the columns.")]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The file's, such as cp1251. The default is UTF-8.")]
SkipBadRows = Annotated[
    bool, Option("--skip-bad-rows", help="List the rows that cannot be used, as for an empty cell, and carry on.")
]
Column = Annotated[str | None, Option(metavar="NAME", help="That column's name in the file, if it has another.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line, in input order, and nothing else.")]
Html = Annotated[Path | None, Option(metavar="FILE", help="Write the evidence as one self-contained page.")]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Write a row for each input, for a spreadsheet.")]
Precision = Annotated[
    Literal["exact", "fast"], Option(help="fast multiplies in bfloat16, if this processor has instructions for it.")
]
Question = Annotated[str | None, Option(metavar="TEXT", help="Follows each source that has no question of its own.")]
Prompt = Annotated[
    str | None, Option(metavar="TEXT", help="Put before each text, and never evidence, as 'summarize:' is.")
]


def model_option(kinds: str) -> Any:
    return Option("--model", metavar="NAME|DIR", help=kinds)


def named(**columns: str | None) -> dict[str, str]:
    """The column options that were given."""
    return {field: name for field, name in columns.items() if name is not None}
