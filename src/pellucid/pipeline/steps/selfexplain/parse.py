"""Parse every text of a data set."""

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.selfexplain.phrases import ParsedExample


def run(*, texts: Splits, parser: ParserSettings, parsed: Splits) -> Outcome:
    backend = load_parser(parser)
    for source, destination in zip(texts, parsed, strict=True):
        rows = read_jsonl(source, LabelledText)
        parses = backend.parse([row.text for row in rows])
        write_jsonl(destination, (ParsedExample(parse, row.label) for parse, row in zip(parses, rows, strict=True)))
    return Outcome(models={"parser": backend.origin})
