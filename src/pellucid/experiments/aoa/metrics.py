"""What the cloze systems are measured by, and on which items."""

from pathlib import Path

from pellucid.aoa.nbest import FEATURES, PRETRAINED
from pellucid.corpora.cloze import read_questions
from pellucid.pipeline.declarations import Item, Metric
from pellucid.pipeline.statistics import PERCENT

BLOCK = 10
"""Neighbouring questions share sentences and often an answer, so this many in a row are resampled together."""

ACCURACY = Metric(
    "accuracy",
    "Accuracy",
    "The percentage of blanks that are filled with the right word.",
    terms=lambda item, prediction: str(prediction.output).lower() == str(item.gold).lower(),
    limits=PERCENT,
)
WEIGHTS = [
    *(
        Metric(
            f"{feature}_weight",
            f"{feature.replace('_', '-').capitalize()} weight",
            "That feature's weight in the re-ranker. The absolute weights sum to one.",
            "neither",
        )
        for feature in (*FEATURES, PRETRAINED)
    ),
    Metric("eta", "η", "The weight on the training books' two n-gram models, over that on the document's.", "neither"),
]


def read_items(path: Path) -> list[Item]:
    return [
        Item(n // BLOCK, f"{' '.join(row.query)}\n{' | '.join(row.candidates)}", row.answer, " ".join(row.words()))
        for n, row in enumerate(read_questions(path))
    ]
