"""Cloze questions, in the Children's Book Test's own format."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pellucid.errors import InputError

BLANK = "XXXXX"


@dataclass(frozen=True)
class Question:
    context: Sequence[Sequence[str]]
    """Sentences of tokens."""
    query: Sequence[str]
    """A sentence with BLANK in place of the answer."""
    answer: str
    candidates: Sequence[str]

    def words(self) -> list[str]:
        """The context as one sequence."""
        return [word for sentence in self.context for word in sentence]

    def document(self) -> list[str]:
        """The same in lower case, in which words are compared."""
        return [word.lower() for word in self.words()]

    def is_answer(self, candidate: str) -> bool:
        return candidate.lower() == self.answer.lower()

    def filled(self, candidate: str) -> list[str]:
        """The query in lower case, with `candidate` in the blank."""
        return [(candidate if word == BLANK else word).lower() for word in self.query]


def write_questions(path: Path, questions: Iterable[Question]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for question in questions:
            lines = [" ".join(sentence) for sentence in question.context]
            lines.append(f"{' '.join(question.query)}\t{question.answer}\t\t{'|'.join(question.candidates)}")
            file.writelines(f"{number} {line}\n" for number, line in enumerate(lines, start=1))
            file.write("\n")


def read_questions(path: Path) -> list[Question]:
    with path.open(encoding="utf-8-sig") as file:
        return parse_questions(file, str(path))


def parse_questions(lines: Iterable[str], source: str) -> list[Question]:
    """Numbered context lines, then `query<TAB>answer<TAB><TAB>c1|c2|...`, then a blank line."""
    # Neighbouring questions repeat most of their sentences. Sharing them saves nine tenths of the memory.
    tokens = cache(lambda sentence: tuple(map(sys.intern, sentence.split())))
    questions: list[Question] = []
    context: list[Sequence[str]] = []
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        position, _, rest = line.strip().partition(" ")
        if position != str(len(context) + 1):
            raise InputError(f"{source}, line {number}: expected it to start with {len(context) + 1}.")
        sentence, *cells = rest.split("\t")
        if not cells:
            context.append(tokens(sentence))
        elif len(cells) == 3 and BLANK in tokens(sentence) and cells[2].strip("|"):
            candidates = [word for word in cells[2].split("|") if word]
            questions.append(Question(context, tokens(sentence), cells[0], candidates))
            context = []
        else:
            raise InputError(f"{source}, line {number}: expected a query with {BLANK}, an answer and candidates.")
    if context:
        raise InputError(f"{source} ends in the middle of a question.")
    return questions
