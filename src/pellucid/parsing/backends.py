"""From settings to a parser."""

from collections.abc import Sequence
from pathlib import Path

from pellucid.parsing.chart import ChartParser
from pellucid.parsing.parser import Parser
from pellucid.parsing.results import Parsing
from pellucid.parsing.settings import ParserSettings
from pellucid.parsing.stanza_parser import StanzaParser
from pellucid.text.legibility import unknown_warning
from pellucid.text.results import Precision


def load_parser(settings: ParserSettings | None = None, precision: Precision = "exact") -> Parser:
    """The bundled chart parser, unless `settings` names another. One never stands in for the other.

    Stanza has no fast precision.
    """
    settings = settings or ParserSettings()
    folder = None if settings.folder is None else Path(settings.folder)
    return StanzaParser(folder) if settings.backend == "stanza" else ChartParser.load(folder, precision)


def show_parses(parser: Parser, backend: str, texts: Sequence[str]) -> list[Parsing]:
    return [
        Parsing(
            warning=unknown_warning("text", parse.text, unknown),
            **vars(parse),
            method=backend,
            model=parser.origin,
            precision=parser.precision,
            unknown=unknown,
            unread=[],
        )
        for parse, unknown in zip(parser.parse(texts), parser.unknown(texts), strict=True)
    ]
