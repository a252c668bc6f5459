"""Parse one shard of each split of a data set."""

from functools import partial

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.resuming import map_in_blocks
from pellucid.selfexplain.phrases import ParsedExample, parse_examples

BLOCK_TEXTS = 1000


def run(*, shard: int, shards: int, texts: Splits, parser: ParserSettings, parsed: Splits) -> Outcome:
    backend = load_parser(parser)

    for source, destination in zip(texts, parsed, strict=True):
        rows = read_jsonl(source, LabelledText)
        examples = map_in_blocks(
            partial(parse_examples, backend),
            rows,
            ParsedExample,
            block=BLOCK_TEXTS,
            description="parsing",
            shard=shard,
            shards=shards,
        )
        write_jsonl(destination, examples)
    return Outcome(models={"parser": backend.origin})
