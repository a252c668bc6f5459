"""Read and tokenise the books. The splits are by book, so that no story is in two."""

from pathlib import Path

from pellucid.corpora.books import read_book, read_cbt_books
from pellucid.files import write_jsonl
from pellucid.pipeline.outcome import Outcome, Splits, matching, only


def run(*, dataset: str, files: list[Path], tokenised: Splits) -> Outcome:
    sizes: dict[str, int | str] = {}
    for split, path in tokenised._asdict().items():
        if dataset == "sample_stories":
            read = [read_book(file) for file in matching(files, f"{split}/*.txt")]
        elif split == "train":
            read = [read_book(file) for file in matching(files, "gutenberg/*.txt")]
        else:
            read = read_cbt_books(only(files, "cbt_valid.txt" if split == "dev" else "cbt_test.txt"))
        write_jsonl(path, read)
        sizes[f"{split}_tokens"] = sum(len(sentence) for book in read for sentence in book.sentences)
    return Outcome(notes=sizes)
