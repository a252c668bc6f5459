"""Every ranking of the same phrases, with what each costs."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pellucid.display.progress import track
from pellucid.errors import InputError
from pellucid.parsing.parser import Parse
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.audit.integrated_gradients import integrated_gradients
from pellucid.selfexplain.baselines import random_scores
from pellucid.selfexplain.deletion.measuring import measure_deletions
from pellucid.selfexplain.settings import AuditSettings, Ranking
from pellucid.text.spans import ScoredSpan

Scores = Sequence[Sequence[ScoredSpan]]


@dataclass(frozen=True)
class Ranked:
    phrases: Scores
    """All of each text's phrases, overlapping or not."""
    passes: float
    """Forward passes of the encoder for each text."""
    milliseconds: float
    """The time for each text, measured in batches and without parsing."""


def rank_every_way(
    classifier: SelfExplainClassifier, parses: Sequence[Parse], settings: AuditSettings, seed: int
) -> dict[str, Ranked]:
    if not parses:
        raise InputError("There are no texts to audit.")
    texts, plain, generator = classifier.prepare(parses), classifier.plain, random.Random(seed)

    def read(ranking: Ranking, verify: int = 0) -> Scores:
        return [output.phrases for output in classifier.read(texts, ranking, verify)]

    def delete_each() -> Scores:
        originals = [parse.text for parse in parses]
        phrases = [list(text.phrases) for text in texts]
        return measure_deletions(plain.logits, originals, list(plain.logits(originals)), phrases)

    methods: dict[str, Callable[[], Scores]] = {
        "random": lambda: [random_scores(text.phrases, generator) for text in texts],
        "lil_paper": lambda: read("lil_paper"),
        "lil": lambda: read("lil"),
        "integrated_gradients": lambda: [
            integrated_gradients(plain, text, settings.gradient_steps, settings.gradient_blank)
            for text in track(texts, "integrated gradients")
        ],
        "predicted_deletion": lambda: read("predicted_deletion"),
        "verified_deletion": lambda: read("predicted_deletion", settings.verify),
        "exhaustive_deletion": delete_each,
    }
    read("lil")  # Or the first method would pay for the memory that torch sets aside
    return {name: costed(method, classifier.backbone.model, len(texts)) for name, method in methods.items()}


def costed(method: Callable[[], Scores], encoder: Any, texts: int) -> Ranked:
    """Run a method on that many texts, timing it and counting the rows that go through the encoder."""
    rows: list[int] = []
    with encoder.register_forward_hook(lambda _, __, output: rows.append(len(output.last_hidden_state))):
        started = time.perf_counter()
        phrases = method()
        seconds = time.perf_counter() - started
    return Ranked(phrases, sum(rows) / texts, 1000 * seconds / texts)
