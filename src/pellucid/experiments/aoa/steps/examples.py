"""Answer a few questions on the sample's test story, for the report."""

import random
from pathlib import Path

from pellucid.aoa.api import AoAReader
from pellucid.aoa.questions import build_questions
from pellucid.aoa.settings import QuestionSettings, WordType
from pellucid.corpora.books import TaggedBook
from pellucid.corpora.cloze import BLANK
from pellucid.corpora.examples import seeded_subset
from pellucid.files import read_text
from pellucid.parsing.backends import load_parser
from pellucid.parsing.settings import ParserSettings
from pellucid.pipeline.examples import write_examples
from pellucid.pipeline.outcome import matching
from pellucid.text.sentences import split_sentences
from pellucid.text.words import split_words

SHOWN = 2


def run(
    *,
    system: Path,
    files: list[Path],
    word_type: WordType,
    questions: QuestionSettings,
    parser: ParserSettings,
    data_seed: int,
    examples: Path,
) -> None:
    story = read_text(matching(files, "test/*.txt")[0])
    spans = [split_words(story, sentence.start, sentence.end) for sentence in split_sentences(story)]
    sentences = [[word.text for word in sentence] for sentence in spans]
    book = TaggedBook("sample", sentences, load_parser(parser).tag(sentences))
    possible = list(build_questions(book, word_type, questions, random.Random(data_seed)))
    model = AoAReader.load(system)
    answers = []
    for question in seeded_subset(possible, SHOWN, data_seed):
        # The report shows the story as it was written, so find the question's place in it.
        size = len(question.context)
        line = next(n for n in range(size, len(sentences)) if sentences[n - size : n] == question.context)
        words = spans[line]
        blank = words[question.query.index(BLANK)]
        query = story[words[0].start : blank.start] + BLANK + story[blank.end : words[-1].end]
        document = story[spans[line - size][0].start : spans[line - 1][-1].end]
        answers.append((model.answer(document, query, question.candidates), blank.text))
    write_examples(examples, answers)
