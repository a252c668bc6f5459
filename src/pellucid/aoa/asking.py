"""From a document and a query, as people write them, to a question in the reader's tokens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pellucid.corpora.cloze import BLANK, Question
from pellucid.errors import InputError
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span
from pellucid.text.subwords import require_text
from pellucid.text.words import is_punctuation, plain_form, split_words, treebank_form

MAX_WORD_PAIRS = 10_000_000
"""They take about 30 bytes each."""


@dataclass(frozen=True)
class Asked:
    question: Question
    document: list[Span]
    """Where each word of the document lies in its text."""
    query: list[Span]


def ask(document: str, query: str, candidates: Iterable[str] | None = None, answer: str | None = None) -> Asked:
    """Without candidates, every word of the document is one. `answer` is for training."""
    require_text(document, "document")
    require_text(query, "query")
    asked = split_words(query)
    if (blanks := sum(word.text == BLANK for word in asked)) != 1:
        raise InputError(f"The query must have the word {BLANK} once, not {blanks} times.")
    sentences = [split_words(document, span.start, span.end) for span in split_sentences(document)]
    if (pairs := len(asked) * sum(map(len, sentences))) > MAX_WORD_PAIRS:
        raise InputError(
            f"The reader weighs each word of the query against each of the document. These make {pairs:,} pairs, and "
            f"the limit is {MAX_WORD_PAIRS:,}. Shorten the query."
        )
    context = [[treebank_form(word, document) for word in sentence] for sentence in sentences]
    right = "" if answer is None else _one_word(answer, "answer")
    question = Question(context, [treebank_form(word, query) for word in asked], right, _choices(context, candidates))
    if right and not (right.lower() in question.document() and any(map(question.is_answer, question.candidates))):
        raise InputError(f"The answer {answer!r} must be a word of the document, and one of the candidates.")
    return Asked(question, [word for sentence in sentences for word in sentence], asked)


def split_candidates(listed: str) -> list[str]:
    """Split a list at bars, semicolons and commas. A number such as 1,000 stays one word."""
    return [word.strip() for word in re.split(r"[|;]|(?<!\d),|,(?!\d{3})", listed) if word.strip()]


def _choices(context: list[list[str]], candidates: Iterable[str] | None) -> list[str]:
    """List the candidates, or else the document's words. Words that differ only in case are listed once."""
    document_words = [word for sentence in context for word in sentence if not is_punctuation(plain_form(word))]
    if isinstance(candidates, str):
        raise InputError("The candidates must be a list of words, and not one string.")
    words = document_words if candidates is None else list(map(_one_word, candidates))
    if not words:
        raise InputError("There must be a list of at least one candidate, or a document with a word in it.")
    if {word.lower() for sentence in context for word in sentence}.isdisjoint(map(str.lower, words)):
        raise InputError(f"The reader answers with a word of the document, which has none of: {', '.join(words)}.")
    distinct: dict[str, str] = {}
    for word in words:
        distinct.setdefault(word.lower(), word)
    return list(distinct.values())


def _one_word(candidate: str, name: str = "candidate") -> str:
    require_text(candidate, name)
    if len(words := split_words(candidate)) != 1:
        raise InputError(f"The reader answers with one word, and the {name} {candidate!r} has {len(words)}.")
    return treebank_form(words[0], candidate)


def make_question(document: str, query: str, answer: str, candidates: Iterable[str] | None = None) -> Question:
    """Build a question with a known answer, to train a reader on."""
    return ask(document, query, candidates, answer).question
