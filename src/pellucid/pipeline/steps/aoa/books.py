"""Read and tokenise the books. The splits are by book, so that no story is in two."""

from pathlib import Path

from pellucid.corpora.books import read_cbt_books
from pellucid.corpora.user_files.books import books_in, read_book
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits, matching, only
from pellucid.pipeline.own_data import OwnData


def run(
    *, dataset: str, files: list[Path], data_seed: int, tokenised: Splits, own_data: OwnData | None = None
) -> Outcome:
    sizes: dict[str, int | str] = {}
    own = own_data and own_data.splits(_books, data_seed, text=lambda book: str(book.resolve()))
    for number, (split, path) in enumerate(tokenised._asdict().items()):
        if own:
            read = list(map(read_book, own[number]))
        elif dataset == "sample_stories":
            read = [read_book(file) for file in matching(files, f"{split}/*.txt")]
        elif split == "train":
            read = [read_book(file) for file in matching(files, "gutenberg/*.txt")]
        else:
            read = read_cbt_books(only(files, "cbt_valid.txt" if split == "dev" else "cbt_test.txt"))
        write_jsonl(path, read)
        sizes[f"{split}_tokens"] = sum(len(sentence) for book in read for sentence in book.sentences)
    return Outcome(notes=sizes)


def _books(path: Path) -> list[Path]:
    return books_in(path) if path.is_dir() else [path]
