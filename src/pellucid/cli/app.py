"""The commands, and how their messages and errors reach the terminal."""

import io
import logging
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from pellucid.cli import evaluating, generating, project, train, verbs
from pellucid.cli.options import STYLE
from pellucid.cli.serve.command import serve
from pellucid.errors import PellucidError
from pellucid.text.escaping import printable

app = typer.Typer(**STYLE)
for command in (verbs.parse, verbs.classify, verbs.compare, generating.attribute, generating.steer, verbs.answer):
    app.command()(command)
for other in (evaluating.evaluate, project.init, project.ui, project.diff, serve):
    app.command()(other)
app.add_typer(train.app, name="train")


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pellucid {version('pellucid')}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version and exit.")] = False,
) -> None:
    """Text models that show their evidence.

    \b
    Examples:
      pellucid compare "The cat is asleep." "A kitten naps."
      pellucid train classify --data tickets.csv --out model
      pellucid classify --model model --input new.csv --html why.html
      pellucid serve
    """


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        message = "Warning: " * (record.levelno >= logging.WARNING) + printable(record.getMessage())
        tqdm.write(message, file=sys.stderr)  # Above any progress bar


def main(arguments: Sequence[str] | None = None) -> None:
    """Bad input exits 2, with one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logger, messages = logging.getLogger("pellucid"), _Messages()
    logger.addHandler(messages)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # Python would die at once, and leave its temporary files behind.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="pellucid")
    except (PellucidError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    finally:
        signal.signal(signal.SIGTERM, before)
        logger.removeHandler(messages)
        logger.propagate = True
