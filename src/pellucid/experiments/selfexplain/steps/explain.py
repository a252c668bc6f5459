"""Save the first seed's classifier where people load it, and explain the test set as they would see it."""

from pathlib import Path

from pellucid.files import read_jsonl, write_jsonl
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.phrases import ParsedExample


def run(*, taught: Path, test: Path, classifier: Path, explanations: Path) -> None:
    model = SelfExplainClassifier.load(taught)
    model.save(classifier)
    write_jsonl(explanations, model.classify_parsed([example.parse for example in read_jsonl(test, ParsedExample)]))
