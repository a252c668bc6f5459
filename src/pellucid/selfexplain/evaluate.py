"""Checks on a classifier's concepts. Public versions retrieve the same few for every input."""

from collections import Counter
from collections.abc import Sequence

from pellucid.selfexplain.results import Classification


def concept_agreement(results: Sequence[Classification]) -> list[float]:
    """For each input, the share of its concepts whose sentence has the predicted label."""
    return [
        sum(concept.label == result.label for concept in result.concepts) / len(result.concepts) for result in results
    ]


def distinct_concepts_per_input(results: Sequence[Classification]) -> float:
    return len({concept.text for result in results for concept in result.concepts}) / len(results)


def commonest_first_concept_share(results: Sequence[Classification]) -> float:
    return max(Counter(result.concepts[0].text for result in results).values()) / len(results)
