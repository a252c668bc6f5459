"""What SelfExplain's systems are measured by, and on which items."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, same_text
from pellucid.files import read_jsonl
from pellucid.pipeline.declarations import Item, Metric
from pellucid.pipeline.predictions import Prediction
from pellucid.pipeline.statistics import PERCENT, SIGNED_PERCENT


def read_texts(path: Path) -> list[Item]:
    """SST-2 and SST-5 share their sentences, in lower case under GLUE, and the TREC sets share their questions."""
    return [Item(same_text(row.text), row.text, row.label) for row in read_jsonl(path, LabelledText)]


def _correct(item: Item, prediction: Prediction) -> bool:
    return prediction.output == item.gold


ACCURACY = Metric(
    "accuracy", "Accuracy", "The percentage of texts that get the right label.", terms=_correct, limits=PERCENT
)
ACCURACY_ON_EVIDENCE = Metric(
    "accuracy_on_evidence",
    "Accuracy on evidence",
    "The accuracy of a fresh classifier that is trained and tested on the evidence alone.",
    terms=_correct,
    limits=PERCENT,
)
CONCEPT_METRICS = [
    Metric(
        "concept_label_agreement",
        "Label agreement",
        "The percentage of retrieved concepts whose training sentence has the predicted label.",
        limits=PERCENT,
    ),
    Metric(
        "distinct_concepts_per_input",
        "Distinct concepts a text",
        "How many different concepts are retrieved in all, divided by the number of texts.",
    ),
    Metric(
        "commonest_first_concept",
        "Commonest first concept",
        "The percentage of texts whose best concept is the commonest one.",
        "lower",
    ),
]
COMPREHENSIVENESS = Metric(
    "comprehensiveness",
    "Comprehensiveness",
    "The fall in the label's probability without the best phrases, in points.",
    limits=SIGNED_PERCENT,
)
DELETION_SPEARMAN = Metric(
    "deletion_spearman",
    "Spearman with deletion",
    "The mean correlation × 100, within a text, with what really deleting each phrase does.",
    limits=SIGNED_PERCENT,
)
AUDIT_METRICS = [
    COMPREHENSIVENESS,
    Metric(
        "sufficiency",
        "Sufficiency",
        "The fall in the label's probability with only the best phrases.",
        "lower",
        limits=SIGNED_PERCENT,
    ),
    DELETION_SPEARMAN,
    Metric(
        "human_label_spearman",
        "Spearman with people",
        "The mean correlation × 100, within a text, with the sentiment that people gave each phrase.",
        limits=SIGNED_PERCENT,
    ),
    Metric("encoder_passes", "Encoder passes", "Forward passes of the encoder for each text.", "lower"),
]
