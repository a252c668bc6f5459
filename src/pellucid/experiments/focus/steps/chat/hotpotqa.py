"""Each of HotpotQA's questions, on its ten passages."""

from pathlib import Path

from pellucid.corpora.hotpotqa import read_hotpotqa
from pellucid.experiments.focus.chat.cases import make_case
from pellucid.experiments.focus.steps.chat.splits import write_splits
from pellucid.pipeline.outcome import Splits, only
from pellucid.text.spans import Span

ASKING = "Question: {}\nAnswer:"
"""Given the bare question, SmolLM2 spends most of its answer on a preamble."""


def run(*, files: list[Path], questions: Splits) -> None:
    cases = []
    for asked in read_hotpotqa(only(files, "*.jsonl")):
        titles, facts, support = asked.context.title, asked.supporting_facts, []
        passages = asked.context.texts()
        for title, number in zip(facts.title, facts.sent_id, strict=True):
            place = titles.index(title)
            for sentence in map(str.strip, asked.context.sentences[place][number : number + 1]):
                start = passages[place].index(sentence)
                support.append((place, Span(sentence, start, start + len(sentence))))
        cases.append(make_case(asked.id, passages, ASKING.format(asked.question.strip()), asked.answer, support))
    write_splits(cases, questions)
