"""Focus vectors for a chat model, from texts alone.

The target for a highlighted sentence is what the model itself writes when it sees only that sentence. The vectors act
on a source's cache, so no gradient passes through the source, and the model's weights never change.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

import torch
from torch import Tensor

from pellucid.focus.chat.decoder import EMPTY
from pellucid.focus.chat.model import ChatModel
from pellucid.focus.chat.prompts import build_prompt
from pellucid.focus.examples import FocusExample
from pellucid.focus.model import FocusVectors
from pellucid.focus.settings import SteeringMethod
from pellucid.resuming import map_in_blocks
from pellucid.text.sentences import split_sentences
from pellucid.text.spans import Span
from pellucid.training.history import History
from pellucid.training.loop import DevMetric, fit
from pellucid.training.settings import TrainingSettings

REQUESTS = (
    "Tell me something that the text says, in one sentence.",
    "Sum up the text in one sentence.",
    "What does the text say? Answer in one sentence.",
    "Give one detail from the text.",
)
"""For texts that come with no question."""
SOURCE_WORDS = 160
HIGHLIGHTS_PER_SOURCE = 2
TARGET_TOKENS = 32
WRITTEN_AT_ONCE = 24


def pieces(example: FocusExample) -> list[FocusExample]:
    """An unmarked text as sources of a few sentences each. One sentence alone teaches nothing."""
    if example.highlights or example.target:
        return [example]
    groups: list[list[Span]] = [[]]
    for sentence in example.sentences:
        if groups[-1][1:] and len(example.source[groups[-1][0].start : sentence.end].split()) > SOURCE_WORDS:
            groups.append([])
        groups[-1].append(sentence)
    sources = (example.source[group[0].start : group[-1].end] for group in groups if group[1:])
    return [replace(example, source=source, sentences=split_sentences(source)) for source in sources]


def with_targets(model: ChatModel, sources: Sequence[FocusExample], seed: int) -> list[FocusExample]:
    """Each source with its own marks, or else with a few of its sentences in turn, and with a target for each."""
    generator, rows = Random(seed), []
    for source in sources:
        if source.target and not source.highlights:
            best = model.attribute(source, [], "cached_loo", 0).sentences[0].argmax()
            source = replace(source, highlights=[source.sentences[int(best)]])
        chosen = generator.sample(source.sentences, min(HIGHLIGHTS_PER_SOURCE, len(source.sentences)))
        question = source.question or ("" if source.target else generator.choice(REQUESTS))
        for highlights in [source.highlights] if source.highlights else [[sentence] for sentence in chosen]:
            rows.append(replace(source, highlights=highlights, question=question))

    def write(block: Sequence[FocusExample]) -> list[FocusExample]:
        alone = [replace(row, source=" ".join(span.text for span in row.highlights)) for row in block if not row.target]
        prompts = [build_prompt(model.generator.backbone, row, model.generator.settings) for row in alone]
        inputs = [[*prompt.source.ids, *prompt.question] for prompt in prompts]
        written = iter(model.decoder.write(model.decoder.context(EMPTY), inputs, TARGET_TOKENS) if inputs else [])
        return [replace(row, target=row.target or next(written)) for row in block]

    done = map_in_blocks(write, rows, FocusExample, block=WRITTEN_AT_ONCE, description="writing targets")
    return [row for row in done if row.target]


def train_vectors(
    model: ChatModel, train: Sequence[FocusExample], dev: Sequence[FocusExample], training: TrainingSettings, seed: int
) -> History:
    """Freeze the model, and give its generator vectors. A batch is counted in sources."""
    vectors = model.generator.vectors = FocusVectors.for_model(model.generator.backbone.model.requires_grad_(False))

    def loss(batch: list[list[FocusExample]]) -> Tensor:
        totals, tokens = zip(*(_surprisal(model, rows, "focus_vectors") for rows in batch), strict=True)
        return torch.stack(totals).sum() / int(sum(tokens))

    metric = DevMetric("perplexity", lambda: perplexity(model, dev, "focus_vectors"), higher_is_better=False)
    return fit(vectors, _by_source(train), length=lambda _: 0, loss=loss, dev=metric, settings=training, seed=seed)


@torch.no_grad()
def perplexity(model: ChatModel, examples: Sequence[FocusExample], method: SteeringMethod | None) -> float:
    totals, tokens = zip(*(_surprisal(model, rows, method) for rows in _by_source(examples)), strict=True)
    return float((torch.stack(totals).sum() / sum(tokens)).exp())


def _by_source(examples: Sequence[FocusExample]) -> list[list[FocusExample]]:
    return [list(rows) for _, rows in groupby(examples, lambda row: (row.source, row.question))]


def _surprisal(model: ChatModel, rows: Sequence[FocusExample], method: SteeringMethod | None) -> tuple[Tensor, int]:
    """Of the targets of rows that share a source, and their number of tokens."""
    source = model.highlighted(rows[0], [(row.highlights, 1) for row in rows])
    answers = [model.read(row)[1].ids for row in rows]
    tokens = model.decoder.log_probabilities(model.steered(source, method), source.prompt.question, answers)
    return -tokens.sum(), sum(map(len, answers))
