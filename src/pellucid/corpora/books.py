"""Books as tokenised sentences: plain prose, Project Gutenberg's files, and the Children's Book Test's."""

import re
from dataclasses import dataclass
from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import read_lines
from pellucid.text.sentences import split_sentences
from pellucid.text.words import split_words, treebank_form

_BOOK_TITLE = "_BOOK_TITLE_"
# The oldest files have no start marker: their text follows the end of the small print.
_START = re.compile(r"^(?:\*{3} ?START OF TH\w+ PROJECT GUTENBERG|\*END.THE SMALL PRINT).*?\n\s*\n", re.M | re.S)
_END = re.compile(r"^[\s*]*End of (?:(?:the|this) )?Project Gutenberg", re.M | re.I)
_TRANSCRIBERS = re.compile(r"\A\s*(?:Produced|Transcribed|This e-?text|E-?text).*?\n\s*\n", re.S | re.I)


@dataclass(frozen=True)
class Book:
    title: str
    sentences: list[list[str]]


@dataclass(frozen=True)
class TaggedBook(Book):
    tags: list[list[str]]


def tokenise_prose(text: str) -> list[list[str]]:
    """Sentences of tokens in the conventions of the Children's Book Test."""
    text = text.replace("_", "")  # Plain-text books mark italics with underscores
    return [
        [treebank_form(word, text) for word in split_words(text, sentence.start, sentence.end)]
        for sentence in split_sentences(text)
    ]


def parse_book(title: str, text: str) -> Book:
    """A plain-text book, without Project Gutenberg's licence if it has one."""
    if start := _START.search(text):
        text = _TRANSCRIBERS.sub("", text[start.end() :])
    if end := _END.search(text):
        text = text[: end.start()]
    return Book(title, tokenise_prose(text))


def read_cbt_books(path: Path) -> list[Book]:
    """Tokenised books, a sentence a line, each after a title line."""
    books: list[Book] = []
    for line in read_lines(path):
        if line.startswith(_BOOK_TITLE):
            books.append(Book(line.partition(":")[2].strip(), []))
        elif tokens := line.split():
            if not books:
                raise InputError(f"{path} does not start with a {_BOOK_TITLE} line.")
            books[-1].sentences.append(tokens)
    return books
