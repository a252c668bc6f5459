"""Read and tokenise a user's own books. Whole books are held out."""

from pathlib import Path

from pellucid.corpora.user_files.books import books_in, read_book
from pellucid.experiments.aoa.steps.books import write_books
from pellucid.pipeline.datasets import OwnData
from pellucid.pipeline.outcome import Outcome, Splits
from pellucid.pipeline.own_data import own_splits


def run(*, files: list[Path], own_data: OwnData, data_seed: int, tokenised: Splits) -> Outcome:
    splits = own_splits(own_data, _books, data_seed, text=lambda book: str(book.resolve()))
    return write_books((list(map(read_book, paths)) for paths in splits), tokenised)


def _books(path: Path) -> list[Path]:
    return books_in(path) if path.is_dir() else [path]
