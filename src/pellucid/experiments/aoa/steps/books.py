"""Read and tokenise the built-in books. The splits are by book, so that no story is in two."""

from collections.abc import Iterable
from pathlib import Path

from pellucid.corpora.books import Book, parse_book, read_cbt_books
from pellucid.files import read_text, write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits, matching, only


def run(*, dataset: str, files: list[Path], tokenised: Splits) -> Outcome:
    def read(pattern: str) -> list[Book]:
        return [parse_book(path.stem, read_text(path)) for path in matching(files, pattern)]

    if dataset == "sample_stories":
        return write_books((read(f"{split}/*.txt") for split in Splits._fields), tokenised)
    held_out = [read_cbt_books(only(files, name)) for name in ("cbt_valid.txt", "cbt_test.txt")]
    return write_books([read("gutenberg/*.txt"), *held_out], tokenised)


def write_books(splits: Iterable[list[Book]], tokenised: Splits) -> Outcome:
    sizes = {}
    for (split, path), books in zip(tokenised._asdict().items(), splits, strict=True):
        write_jsonl(path, books)
        sizes[f"{split}_tokens"] = sum(len(sentence) for book in books for sentence in book.sentences)
    return Outcome(notes=sizes)
