"""Label the test set with the baselines that use no pretrained model."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.predictions import Predictions, timed
from pellucid.selfexplain.baselines import bag_of_words_labels, majority_label


def run(*, train: Path, test: Path, predictions: Path) -> None:
    known, texts = read_jsonl(train, LabelledText), [row.text for row in read_jsonl(test, LabelledText)]
    systems = [
        timed(lambda: Predictions.of("majority_label", [majority_label(known)] * len(texts))),
        timed(lambda: Predictions.of("bag_of_words", bag_of_words_labels(known, texts))),
    ]
    write_jsonl(predictions, systems)
