"""Label the test set, and check the concepts that each kind of retrieval finds."""

from pathlib import Path

from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.predictions import Prediction, Predictions
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.concept_checks import (
    commonest_first_concept_share,
    concept_agreement,
    distinct_concepts_per_input,
)
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import Retrieval

RETRIEVALS: list[Retrieval] = ["words", "gil"]


def run(*, classifier: Path, test: Path, predictions: Path) -> None:
    model = SelfExplainClassifier.load(classifier)
    encoded = model.read_whole([example.parse for example in read_jsonl(test, ParsedExample)], "lil")
    labels = [model.config.labels[int(text.logits.argmax())] for text in encoded]
    systems = [Predictions.of("label", labels)]
    for retrieval in RETRIEVALS:
        retrieved = model.nearest_concepts(encoded, retrieval)
        rows = [
            Prediction(item, " | ".join(concept.text for concept in concepts), {"concept_label_agreement": agreement})
            for item, (concepts, agreement) in enumerate(
                zip(retrieved, concept_agreement(retrieved, labels), strict=True)
            )
        ]
        # Resampling repeats texts, which would bias these two counts. So they are totals, with no interval.
        totals = {
            "distinct_concepts_per_input": distinct_concepts_per_input(retrieved),
            "commonest_first_concept": 100 * commonest_first_concept_share(retrieved),
        }
        systems.append(Predictions(retrieval, rows, totals))
    write_jsonl(predictions, systems)
