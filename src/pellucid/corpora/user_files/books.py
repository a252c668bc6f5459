"""A user's books, as plain-text files."""

from pathlib import Path

from pellucid.corpora.books import Book, parse_book
from pellucid.corpora.user_files.decoding import read_user_text
from pellucid.errors import InputError


def read_book(path: str | Path, encoding: str | None = None) -> Book:
    """A plain-text book, without Project Gutenberg's licence if it has one."""
    return parse_book(Path(path).stem, read_user_text(Path(path), encoding))


def books_in(folder: Path) -> list[Path]:
    """Its .txt files at any depth, less hidden ones."""
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".txt" and path.is_file())
    paths = sorted(path for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts))
    if not paths:
        raise InputError(f"{folder} is not a folder with books in .txt files.")
    return paths
