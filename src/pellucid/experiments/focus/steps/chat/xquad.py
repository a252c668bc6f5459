"""Each of XQuAD's English questions, on its own paragraph and on the article's next, in either order."""

from pathlib import Path

from pellucid.corpora.xquad import read_xquad
from pellucid.experiments.focus.chat.cases import make_case
from pellucid.experiments.focus.steps.chat.splits import write_splits
from pellucid.pipeline.outcome import Splits, only
from pellucid.text.spans import Span


def run(*, files: list[Path], questions: Splits) -> None:
    cases = []
    for article in read_xquad(only(files, "xquad.en.json")):
        for number, paragraph in enumerate(article.paragraphs):
            place, passages = number % 2, [article.paragraphs[(number + 1) % len(article.paragraphs)].context]
            passages.insert(place, paragraph.context)
            for asked in paragraph.qas:
                answer = asked.answers[0]
                marked = Span(answer.text, answer.answer_start, answer.answer_start + len(answer.text))
                cases.append(make_case(article.title, passages, asked.question, answer.text, [(place, marked)]))
    write_splits(cases, questions)
