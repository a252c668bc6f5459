"""Checks on a classifier's concepts. Public versions retrieve the same few for every input."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from pellucid.selfexplain.results import RetrievedConcept

Retrieved = Sequence[Sequence[RetrievedConcept]]
"""Each input's concepts, best first."""


def concept_agreement(retrieved: Retrieved, labels: Sequence[str]) -> list[float]:
    """For each input, the share of its concepts whose sentence has the predicted label."""
    return [fmean(concept.label == label for concept in row) for row, label in zip(retrieved, labels, strict=True)]


def distinct_concepts_per_input(retrieved: Retrieved) -> float:
    return len({concept.text for row in retrieved for concept in row}) / len(retrieved)


def commonest_first_concept_share(retrieved: Retrieved) -> float:
    return max(Counter(row[0].text for row in retrieved).values()) / len(retrieved)
