"""The report's examples, each beside its true answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pellucid.aoa.results import Answer
from pellucid.display.evidence import Displayable
from pellucid.focus.results import Attribution, Steering
from pellucid.pipeline.captions import listed
from pellucid.pipeline.examples import Gold
from pellucid.rcmd.results import Comparison
from pellucid.selfexplain.results import Classification


@dataclass(frozen=True)
class Card:
    result: Displayable
    truth: str
    """A sentence that gives the true answer, or nothing if there is none."""
    right: bool | None = None


def cards(examples: Sequence[tuple[Displayable, Gold]]) -> list[Card]:
    return [_card(result, gold) for result, gold in examples if not isinstance(result, Steering)]


def steerings(examples: Sequence[tuple[Displayable, Gold]]) -> list[list[Steering]]:
    """Those of one source share a card."""
    by_source = defaultdict(list)
    for result, _ in examples:
        if isinstance(result, Steering):
            by_source[result.source].append(result)
    return list(by_source.values())


def _card(result: Displayable, gold: Gold) -> Card:
    match result, gold:
        case Classification(), str():
            return Card(result, f"The true label is “{gold}”.", result.label == gold)
        case Answer(), str() as gold:
            truth = f"The true answer is “{gold}”, and the model's is “{result.answer}”."
            return Card(result, truth, result.answer.lower() == gold.lower())
        case Attribution(), list() as sources if sources:
            quoted = listed([f"“{sentence}”" for sentence in sources])
            return Card(result, f"The target comes from {quoted}", result.sentences[0].text in sources)
        case Comparison(), float():
            return Card(result, f"The sample rates this pair {gold:g}, on a scale of 0 to 5.")
    return Card(result, "")
