"""Steered generation against the bare model's. Every output has the same number of tokens."""

from collections.abc import Iterator
from functools import partial

import torch

from benchmarks.inputs import dialogues
from benchmarks.timing import Figure, agreement, race
from pellucid import FocusGenerator
from pellucid.focus.model import FocusVectors
from pellucid.models.backbones import SMALL_GENERATOR

SOURCES, TOKENS = 10, 24


def run() -> Iterator[Figure]:
    generator, work = FocusGenerator.load(SMALL_GENERATOR), f"{SOURCES} dialogues, {TOKENS} tokens each"
    model, tokenizer = generator.backbone.model, generator.backbone.tokenizer
    generator.settings = generator.settings.model_copy(update={"max_target_tokens": TOKENS})
    model.generation_config.min_new_tokens = TOKENS
    # Untrained vectors cost as much as trained ones, and must leave the output as it was.
    generator.vectors = FocusVectors.for_model(model)

    @torch.no_grad()
    def unsteered(source: str) -> str:
        ids = model.generate(**tokenizer(source, return_tensors="pt").to(model.device), max_new_tokens=TOKENS)
        return tokenizer.decode(ids[0], skip_special_tokens=True).strip()

    seconds, differing = dict.fromkeys(["unsteered", "focus_vectors", "attention_offset"], 0.0), 0
    for example in [dialogue for dialogue in dialogues(2 * SOURCES) if dialogue.highlights][:SOURCES]:
        steer = partial(generator.steer, example.source, example.highlights)
        methods = {method: partial(steer, method=method) for method in ("focus_vectors", "attention_offset")}
        timed = race({"unsteered": partial(unsteered, example.source), **methods}, rounds=5)
        differing += timed["unsteered"].output != timed["focus_vectors"].output.output
        seconds = {name: total + timed[name].seconds for name, total in seconds.items()}
    yield agreement(work, "unsteered", differing, 0)
    for name, total in seconds.items():
        yield Figure(work, name, "seconds", total)
        yield Figure(work, name, "times_unsteered", total / seconds["unsteered"])
