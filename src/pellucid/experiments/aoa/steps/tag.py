"""Tag the words of one shard of the books, to find the nouns and names."""

from collections.abc import Sequence

from pellucid.corpora.books import Book, TaggedBook
from pellucid.files import read_jsonl, write_jsonl
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.resuming import map_in_blocks


def run(*, shard: int, shards: int, tokenised: Splits, parser: ParserSettings, tagged: Splits) -> Outcome:
    backend = load_parser(parser)

    def tag(block: Sequence[Book]) -> list[TaggedBook]:
        return [TaggedBook(book.title, book.sentences, backend.tag(book.sentences)) for book in block]

    for source, destination in zip(tokenised, tagged, strict=True):
        books = read_jsonl(source, Book)
        tagged_books = map_in_blocks(tag, books, TaggedBook, block=1, description="tagging", shard=shard, shards=shards)
        write_jsonl(destination, tagged_books)
    return Outcome(models={"parser": backend.origin})
