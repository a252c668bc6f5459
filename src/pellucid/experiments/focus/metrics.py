"""What the focus systems are measured by, and on which items."""

import math
from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.focus.examples import HeldOutExample, write_marks
from pellucid.focus.measures import perplexity
from pellucid.pipeline.declarations import Item, Metric
from pellucid.pipeline.statistics import PERCENT, SIGNED_PERCENT, of_sums

UNSEEN = "unseen_dialogues"
"""The rows that share no dialogue with the dev set, which chose the settings."""
SIBLING_DIFFERS = "sibling_differs"
"""The rows whose source has another target, with other highlights."""

PRECISION = Metric(
    "precision",
    "Precision",
    "How often the best sentence is one that the data set highlights, in percent.",
    limits=PERCENT,
)
PERSONA_PRECISION = Metric(
    "persona_precision",
    "Persona precision",
    "The same among the persona's sentences, where one is highlighted.",
    limits=PERCENT,
)
LOSSES = [
    Metric(
        f"percent_of_rows_losing_{share}",
        f"Rows losing {share} highlights",
        f"The percentage of rows that lose {share} of their highlights in that way.",
        "lower",
    )
    for share in ("some", "all")
]
PERPLEXITY = Metric(
    "perplexity",
    "Perplexity",
    "How surprised the generator is by the targets, for each token.",
    "lower",
    of_sums(perplexity),
    limits=(1, math.inf),
)
ROUGE_1 = Metric("rouge1", "ROUGE-1", "The F1 × 100 of the output's words against the target's.", limits=PERCENT)
BERTSCORE = Metric(
    "bertscore", "BERTScore", "The F1 × 100 of the output's token vectors against the target's.", limits=SIGNED_PERCENT
)
OVERLAPS = [
    ROUGE_1,
    Metric("rouge2", "ROUGE-2", "The F1 × 100 of the output's pairs of words against the target's.", limits=PERCENT),
    Metric(
        "rougeL",
        "ROUGE-L",
        "The F1 × 100 of the longest sequence of words that output and target share.",
        limits=PERCENT,
    ),
    BERTSCORE,
]
"""How much of the target an output has."""
STEERING_METRICS = [PERPLEXITY, *OVERLAPS]
DIAL_METRICS = [
    Metric(
        "adherence",
        "Adherence",
        "The percentage of outputs that share most words with a highlighted sentence.",
        limits=PERCENT,
    ),
    Metric(
        "repetition",
        "Repetition",
        "The percentage of an output's pairs of words that are repeats.",
        "lower",
        limits=PERCENT,
    ),
    Metric(
        "fluency_perplexity",
        "Fluency",
        "The outputs' perplexity to another language model.",
        "lower",
        of_sums(perplexity),
        limits=(1, math.inf),
    ),
]


def read_for_steering(path: Path) -> list[Item]:
    """The rows of one source are not independent, so they are one group."""
    return [
        Item(row.context, write_marks(row.source, list(set(row.highlights))), row.target, subsets=_subsets(row))
        for row in read_jsonl(path, HeldOutExample)
    ]


def read_for_attribution(path: Path) -> list[Item]:
    return [
        Item(row.context, row.target, " | ".join(span.text for span in row.highlights), row.source, _subsets(row))
        for row in read_jsonl(path, HeldOutExample)
    ]


def _subsets(row: HeldOutExample) -> list[str]:
    differs = row.sibling_highlights is not None and set(row.sibling_highlights) != set(row.highlights)
    return [name for name, member in [(UNSEEN, not row.shares_dev_dialogue), (SIBLING_DIFFERS, differs)] if member]
