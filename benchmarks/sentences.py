"""How texts are split into sentences, beside a cut after every stop that a space follows."""

import re
import textwrap
from collections.abc import Iterator
from statistics import fmean

from benchmarks.inputs import LANGUAGES, hotpot_questions, paragraphs
from benchmarks.timing import OURS, Figure
from pellucid.text.sentences import split_sentences

SPLITTERS = {OURS: split_sentences, "stop_and_space": re.compile(r"(?<=[.!?])\s+").split}


def run() -> Iterator[Figure]:
    questions = hotpot_questions(None)
    passages = [list(filter(str.strip, passage)) for question in questions for passage in question.context.sentences]
    for layout, lay_out in {"as they are": str, "wrapped at 72": lambda text: textwrap.fill(text, 72)}.items():
        for name, split in SPLITTERS.items():
            right = fmean(len(split(lay_out("".join(passage)))) == len(passage) for passage in passages)
            yield Figure(f"{len(passages)} HotpotQA passages, {layout}", name, "percent_with_right_count", 100 * right)
    for language in LANGUAGES:
        for name, split in SPLITTERS.items():
            yield Figure(f"XQuAD, {language}", name, "sentences", sum(map(len, map(split, paragraphs(language)))))
