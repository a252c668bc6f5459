"""The text for the n-gram models, where there are no books: each sentence of the training documents, once."""

from pathlib import Path

from pellucid.corpora.books import Book
from pellucid.corpora.cloze import read_questions
from pellucid.corpora.official_cloze import ENTITY
from pellucid.files import write_jsonl


def run(*, train: list[Path], text: Path) -> None:
    """CNN's copies of a sentence differ in their entities' numbers."""
    sentences: dict[str, list[str]] = {}
    for path in train:
        for sentence in (sentence for question in read_questions(path) for sentence in question.context):
            sentences.setdefault(ENTITY.sub("@", " ".join(sentence)), list(sentence))
    write_jsonl(text, [Book("training documents", list(sentences.values()))])
