"""A source, its sentences, a target, and the highlights between them."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pellucid.corpora.news import Article
from pellucid.corpora.personachat import Turn, normalise
from pellucid.errors import InputError
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span


@dataclass(frozen=True)
class FocusExample:
    source: str
    target: str
    sentences: list[Span]
    highlights: list[Span] = field(default_factory=list)
    prompt: str | None = None
    """In place of the generator's own."""
    question: str = ""
    """Follows the source, and is never ablated or highlighted."""


@dataclass(frozen=True, kw_only=True)
class HeldOutExample(FocusExample):
    """An example that people highlighted. Most sources were highlighted for several targets."""

    context: int = 0
    """Equal for the examples that share a source, which are not independent."""
    sibling_highlights: list[Span] | None = None
    """Those given for the source's next target, if it has another."""
    shares_dev_dialogue: bool = False
    persona: int = 0
    """How many of the first sentences are a persona."""
    lost_highlights: int = 0
    """On utterances that are too old to be in the source."""


def dialogue_example(turn: Turn, utterances: int) -> FocusExample:
    """The persona and the last `utterances` of the history as one source. Older highlights are lost with it."""
    lines = [
        ("" if index else "persona: ", sentence, index in turn.persona_highlights)
        for index, sentence in enumerate(turn.persona)
    ]
    for index in range(len(turn.history))[-utterances:]:
        speaker = "you: " if (len(turn.history) - index) % 2 else "me: "
        lines.append((speaker, turn.history[index], index in turn.history_highlights))
    source, sentences, highlights = "", [], []
    for prefix, line, highlighted in lines:
        source += f" {prefix}" if source else prefix
        start = len(source)
        source += normalise(line)
        sentences.append(Span.of(source, start, len(source)))
        if highlighted:
            highlights.append(sentences[-1])
    return FocusExample(source, normalise(turn.response), sentences, highlights)


def summary_examples(article: Article, max_words: int) -> list[FocusExample]:
    """Each sentence of the summary as a target. The source is the whole sentences that open the article."""
    text = re.sub(r"(?<=\[)\[|(?<=\])\]", "", article.text)  # They would pass for marks
    sentences = split_sentences(text)
    totals = accumulate(len(sentence.text.split()) for sentence in sentences)
    kept = sentences[: max(sum(total <= max_words for total in totals), 1)]
    return [FocusExample(text[: kept[-1].end], target, kept) for target in article.summary if kept]


def read_marks(marked: str) -> tuple[str, list[Span]]:
    """Take the [[double brackets]] out of a text, and return it with the spans that they enclosed.

    A backslash before a pair of brackets makes it text.
    """
    text, highlights = "", []
    marks, pieces = [], [""]
    for part in re.split(r"(\\?(?:\[\[|\]\]))", marked):
        if part in ("[[", "]]"):
            marks.append(part)
            pieces.append("")
        else:
            pieces[-1] += part[1:] if part in ("\\[[", "\\]]") else part
    for index, mark in enumerate(marks):
        unclosed = mark == "[[" and marks[index + 1 : index + 2] != ["]]"]
        if unclosed or (mark == "]]" and index % 2 == 0):
            place = f"{pieces[index][-20:]}{mark}{pieces[index + 1][:20]}"
            fault = "is not closed" if unclosed else "was not opened"
            raise InputError(
                f"The marks [[ and ]] must come in pairs and not nest. This one {fault}: {place!r}. "
                f"If it is text, write \\{mark}."
            )
    for index, piece in enumerate(pieces):
        if index % 2:
            if not piece.strip():
                raise InputError("A highlight [[ ]] is empty.")
            highlights.append(Span(piece, len(text), len(text) + len(piece)))
        text += piece
    return text, highlights


def write_marks(text: str, highlights: list[Span]) -> str:
    """The inverse of `read_marks`, for highlights that do not overlap."""
    cuts = [0, *sorted(end for span in highlights for end in (span.start, span.end)), len(text)]
    pieces = (re.sub(r"\[\[|\]\]", r"\\\g<0>", text[start:end]) for start, end in pairwise(cuts))
    return "".join(f"[[{piece}]]" if index % 2 else piece for index, piece in enumerate(pieces))
