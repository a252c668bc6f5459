"""Classify and explain the test set."""

from pathlib import Path

from pellucid.files import read_json, read_jsonl, write_jsonl
from pellucid.pipeline.outcome import Outcome, Score
from pellucid.pipeline.scoring import Scorer
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.evaluate import (
    commonest_first_concept_share,
    concept_agreement,
    distinct_concepts_per_input,
)
from pellucid.selfexplain.phrases import ParsedExample

SYSTEM = "selfexplain"


def run(
    *,
    dataset: str,
    classifier: Path,
    test: Path,
    baselines: Path,
    resamples: int,
    data_seed: int,
    explanations: Path,
) -> Outcome:
    examples = read_jsonl(test, ParsedExample)
    results = SelfExplainClassifier.load(classifier).classify_parsed([example.parse for example in examples])
    write_jsonl(explanations, results)

    def correct(labels: list[str]) -> list[bool]:
        return [label == example.label for label, example in zip(labels, examples, strict=True)]

    ours = correct([result.label for result in results])
    bag_of_words = correct(read_json(baselines, dict[str, list[str]])["bag_of_words"])
    scorer = Scorer(dataset, resamples, data_seed)
    # Resampling repeats inputs, which would bias these two counts. They have no interval.
    counts = {
        "distinct_concepts_per_input": distinct_concepts_per_input(results),
        "commonest_first_concept": 100 * commonest_first_concept_share(results),
    }
    return Outcome(
        [
            scorer.score(SYSTEM, "accuracy", ours),
            scorer.difference(SYSTEM, "accuracy_minus_bag_of_words", ours, bag_of_words),
            scorer.score(SYSTEM, "concept_label_agreement", concept_agreement(results)),
            *(Score(dataset, SYSTEM, metric, value, None, None, len(results)) for metric, value in counts.items()),
        ]
    )
