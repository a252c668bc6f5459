"""Tag the books' words, to find the nouns and names."""

from itertools import islice

from pellucid.corpora.books import Book, TaggedBook
from pellucid.files import read_jsonl, write_jsonl
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.outcome import Outcome, Splits


def run(*, tokenised: Splits, parser: ParserSettings, tagged: Splits) -> Outcome:
    backend = load_parser(parser)
    for source, destination in zip(tokenised, tagged, strict=True):
        books = read_jsonl(source, Book)
        tags = iter(backend.tag([sentence for book in books for sentence in book.sentences]))
        write_jsonl(
            destination,
            (TaggedBook(book.title, book.sentences, list(islice(tags, len(book.sentences)))) for book in books),
        )
    return Outcome(models={"parser": backend.origin})
