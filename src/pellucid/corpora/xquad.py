"""XQuAD: questions on paragraphs of Wikipedia, the same in each of its languages."""

from dataclasses import dataclass
from pathlib import Path

from pellucid.files import read_json


@dataclass(frozen=True)
class MarkedAnswer:
    text: str
    answer_start: int


@dataclass(frozen=True)
class AnsweredQuestion:
    id: str
    question: str
    answers: list[MarkedAnswer]


@dataclass(frozen=True)
class Paragraph:
    context: str
    qas: list[AnsweredQuestion]


@dataclass(frozen=True)
class WikipediaArticle:
    title: str
    paragraphs: list[Paragraph]


@dataclass(frozen=True)
class _File:
    data: list[WikipediaArticle]


def read_xquad(path: Path) -> list[WikipediaArticle]:
    return read_json(path, _File).data
