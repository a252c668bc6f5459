"""Score the baselines that use no pretrained model."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome
from pellucid.pipeline.scoring import Scorer
from pellucid.selfexplain.baselines import bag_of_words_labels, majority_label


def run(*, dataset: str, train: Path, test: Path, resamples: int, data_seed: int) -> Outcome:
    known, unseen = read_jsonl(train, LabelledText), read_jsonl(test, LabelledText)
    systems = {
        "majority_label": [majority_label(known)] * len(unseen),
        "bag_of_words": bag_of_words_labels(known, [example.text for example in unseen]),
    }
    scorer = Scorer(dataset, resamples, data_seed)
    return Outcome(
        [
            scorer.score(system, "accuracy", [ours == gold.label for ours, gold in zip(labels, unseen, strict=True)])
            for system, labels in systems.items()
        ]
    )
