"""Label the test set, and check the concepts that each kind of retrieval finds."""

from pathlib import Path
from typing import get_args

from pellucid.files import read_jsonl, write_json
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.scoring import Scorer
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.evaluate import (
    commonest_first_concept_share,
    concept_agreement,
    distinct_concepts_per_input,
)
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import Retrieval


def run(
    *,
    dataset: str,
    system: str,
    repeat: int,
    classifier: Path,
    test: Path,
    resamples: int,
    data_seed: int,
    predictions: Path,
) -> Outcome:
    model = SelfExplainClassifier.load(classifier)
    readings = model.read_whole([example.parse for example in read_jsonl(test, ParsedExample)], "lil")
    labels = [model.config.labels[int(reading.logits.argmax())] for reading in readings]
    write_json(predictions, labels)
    if repeat:  # Of an extra seed
        return Outcome()

    scorer, scores = Scorer(dataset, resamples, data_seed), []
    for retrieval in get_args(Retrieval):
        name, retrieved = f"{system}_by_{retrieval}", model.nearest_concepts(readings, retrieval)
        scores.append(scorer.score(name, "concept_label_agreement", concept_agreement(retrieved, labels)))
        # Resampling repeats inputs, which would bias these two counts. They have no interval.
        counts = {
            "distinct_concepts_per_input": distinct_concepts_per_input(retrieved),
            "commonest_first_concept": 100 * commonest_first_concept_share(retrieved),
        }
        scores += [Score(dataset, name, metric, value, None, None, len(labels)) for metric, value in counts.items()]
    return Outcome(scores)
