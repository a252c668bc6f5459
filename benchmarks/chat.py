"""Attribution for a chat model on HotpotQA's ten passages, beside exact leave-one-out and ContextCite's method.

Each method ranks the sentences for the model's own answer. Its best one, and its best three, are then really deleted.
"""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np

from benchmarks.inputs import SEED, hotpot_questions
from benchmarks.timing import Figure
from pellucid import FocusGenerator, FocusSettings, Span
from pellucid.focus.baselines import overlap_scores
from pellucid.focus.chat.baselines import context_cite, plain_pass
from pellucid.focus.chat.prompts import without
from pellucid.focus.examples import FocusExample
from pellucid.models.backbones import SMALL_CHAT_MODEL
from pellucid.text.sentences import split_sentences

QUESTIONS = 8
ANSWER_TOKENS = 32
Ranker = Callable[[FocusGenerator, FocusExample], Sequence[Span]]


def _ours(method: str) -> Ranker:
    def rank(generator: FocusGenerator, example: FocusExample) -> Sequence[Span]:
        return generator.attribute(example.source, example.target, question=example.question, method=method).sentences

    return rank


def _by(scores: Callable[[FocusGenerator, FocusExample], np.ndarray]) -> Ranker:
    return lambda generator, example: [
        example.sentences[n] for n in np.argsort(-scores(generator, example), kind="stable")
    ]


RANKERS: dict[str, Ranker] = {
    "random": lambda _, example: random.Random(example.question).sample(example.sentences, 3),
    "word_overlap": _by(lambda _, example: overlap_scores(example, example.target)),
    "attention": _ours("attention"),
    "cached_loo": _ours("cached_loo"),
    "loo": _ours("loo"),
    "context_cite": _by(lambda generator, example: context_cite(generator, example, SEED)),
}


def run() -> Iterator[Figure]:
    writer = FocusGenerator.load(SMALL_CHAT_MODEL)
    writer.settings = FocusSettings(
        max_source_tokens=writer.settings.max_source_tokens, max_target_tokens=ANSWER_TOKENS
    )
    measures: dict[tuple[str, str], list[float]] = defaultdict(list)
    for asked in hotpot_questions(QUESTIONS):
        written = writer.steer(passages=asked.context.texts(), highlights=[], question=asked.question)
        example = FocusExample(written.source, written.output, split_sentences(written.source), question=asked.question)
        started = time.process_time()
        whole = float(plain_pass(writer, example).sum())
        measures["plain_pass", "processor_seconds"].append(time.process_time() - started)
        falls: dict[frozenset[tuple[int, int]], float] = {}
        for name, rank in RANKERS.items():
            generator = FocusGenerator(writer.backbone, writer.settings)  # It has read no source yet
            started = time.process_time()
            ranked = rank(generator, example)
            measures[name, "processor_seconds"].append(time.process_time() - started)
            for count in (1, 3):
                if (best := frozenset((span.start, span.end) for span in ranked[:count])) not in falls:
                    falls[best] = whole - float(plain_pass(writer, without(example, list(ranked[:count]))).sum())
                measures[name, f"fall_at_{count}"].append(falls[best])
        print({key: round(values[-1], 1) for key, values in measures.items()}, flush=True)
    for (system, metric), values in measures.items():
        yield Figure(f"{QUESTIONS} HotpotQA questions", system, metric, fmean(values))
