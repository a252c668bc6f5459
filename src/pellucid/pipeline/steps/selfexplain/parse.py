"""Parse one shard of each split of a data set."""

from collections.abc import Sequence

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.resuming import map_in_blocks
from pellucid.selfexplain.phrases import ParsedExample

BLOCK_TEXTS = 1000


def run(*, shard: int, shards: int, texts: Splits, parser: ParserSettings, parsed: Splits) -> Outcome:
    backend = load_parser(parser)

    def parse(block: Sequence[LabelledText]) -> list[ParsedExample]:
        parses = backend.parse([row.text for row in block])
        return [ParsedExample(own, row.label) for own, row in zip(parses, block, strict=True)]

    for source, destination in zip(texts, parsed, strict=True):
        rows = read_jsonl(source, LabelledText)
        own = map_in_blocks(
            parse, rows, ParsedExample, block=BLOCK_TEXTS, description="parsing", shard=shard, shards=shards
        )
        write_jsonl(destination, own)
    return Outcome(models={"parser": backend.origin})
