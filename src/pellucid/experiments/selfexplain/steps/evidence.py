"""Cut every text down to each kind of evidence, for the fresh classifiers."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.files import read_jsonl, write_jsonl
from pellucid.pipeline.outcome import Splits
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import Evidence
from pellucid.selfexplain.sufficiency import extract_evidence


def run(
    *, classifier: Path, parsed: Splits, budget: float, data_seed: int, kinds: list[Evidence], texts: list[Path]
) -> None:
    """`texts` holds the three splits of each of the `kinds` in turn."""
    model = SelfExplainClassifier.load(classifier)
    for number, source in enumerate(parsed):
        examples = read_jsonl(source, ParsedExample)
        parses = [example.parse for example in examples]
        evidence = extract_evidence(model, parses, budget=budget, seen=source == parsed.train, seed=data_seed)
        for kind, path in zip(kinds, texts[number :: len(parsed)], strict=True):
            write_jsonl(path, map(LabelledText, evidence[kind], (example.label for example in examples)))
