"""The time of attribution for a chat model on HotpotQA's ten passages, beside a plain pass and ContextCite's method.

The pipeline's `chat_attribution` task measures how good their answers are.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.inputs import SEED, hotpot_questions
from benchmarks.timing import Figure
from pellucid import FocusGenerator
from pellucid.experiments.focus.steps.chat.hotpotqa import ASKING
from pellucid.focus.chat.baselines import context_cite, plain_pass
from pellucid.focus.examples import FocusExample
from pellucid.models.backbones import SMALL_CHAT_MODEL
from pellucid.text.sentences import split_sentences

QUESTIONS = 4
ANSWER_TOKENS = 32


def run() -> Iterator[Figure]:
    writer, seconds = FocusGenerator.load(SMALL_CHAT_MODEL), Counter[str]()
    writer.settings = writer.settings.model_copy(update={"max_target_tokens": ANSWER_TOKENS})
    for asked in hotpot_questions(QUESTIONS):
        given = {"passages": asked.context.texts(), "question": ASKING.format(asked.question)}
        written = writer.steer(**given, highlights=[])
        example = FocusExample(
            written.source, written.output, split_sentences(written.source), question=written.question
        )
        fresh = FocusGenerator(writer.backbone, writer.settings)  # It has read no source yet
        systems: dict[str, Callable[[], object]] = {
            "plain_pass": partial(plain_pass, writer, example),
            "cached_loo": partial(fresh.attribute, **given, target=written.output),
            "context_cite": partial(context_cite, writer, example, SEED),
        }
        for name, system in systems.items():
            started = time.process_time()
            system()
            seconds[name] += time.process_time() - started
    for name, total in seconds.items():
        yield Figure(f"{QUESTIONS} HotpotQA questions", name, "processor_seconds", total / QUESTIONS)
        yield Figure(f"{QUESTIONS} HotpotQA questions", name, "plain_passes", total / seconds["plain_pass"])
