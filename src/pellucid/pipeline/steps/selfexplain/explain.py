"""Explain the test set, with the default ranking and retrieval."""

from pathlib import Path

from pellucid.files import read_jsonl, write_jsonl
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.phrases import ParsedExample


def run(*, classifier: Path, test: Path, explanations: Path) -> None:
    parses = [example.parse for example in read_jsonl(test, ParsedExample)]
    write_jsonl(explanations, SelfExplainClassifier.load(classifier).classify_parsed(parses))
