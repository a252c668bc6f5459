"""Audit a user's ranking: `function(text, phrases, probability)` gives a score for each phrase."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from pellucid.display.progress import track
from pellucid.experiments.selfexplain.steps.auditing import Audit
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.own_functions import OwnFunction
from pellucid.pipeline.own_systems import OwnSystem
from pellucid.selfexplain.audit.rankings import Scores, costed
from pellucid.selfexplain.settings import AuditSettings
from pellucid.text.spans import ScoredSpan, Span


@dataclass(frozen=True)
class _Truth:
    exhaustive_deletion: list[ScoredSpan]


def run(
    *,
    system: str,
    own_system: OwnSystem,
    classifier: Path,
    parsed: Path,
    treebank: list[Path],
    rankings: Path,
    audit: AuditSettings,
    data_seed: int,
    predictions: Path,
) -> None:
    tested = Audit(classifier, parsed, treebank, audit, data_seed)
    function = OwnFunction(system, own_system, "text, phrases, probability", data_seed, tested.model)
    prepared = tested.model.prepare(tested.parses)

    def probability_of(label: int) -> Callable[[Iterable[str]], list[float]]:
        def probability(texts: Iterable[str]) -> list[float]:
            if isinstance(texts, str):
                raise TypeError("probability takes a list of texts, and was given one text")
            # Near 1, single precision would round small changes to ties.
            return tested.model.plain.logits(list(texts)).double().softmax(1)[:, label].tolist()

        return probability

    def rank() -> Scores:
        ranked = []
        for item, text, label in track(list(zip(tested.items, prepared, tested.prober.labels, strict=True)), "ranking"):
            arguments = text.parse.text, list(text.phrases), probability_of(int(label))
            scores = function.numbers(item, len(text.phrases), "phrase", *arguments)
            ranked.append(list(map(Span.scored, text.phrases, scores)))
        return ranked

    exhaustive = [row.exhaustive_deletion for row in read_jsonl(rankings, _Truth)]
    ranked = costed(rank, tested.model.backbone.model, len(prepared))
    write_jsonl(predictions, [tested.measure(system, ranked, exhaustive)])
