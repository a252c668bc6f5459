"""Explain a few of the sample's reviews, for the report."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, seeded_subset
from pellucid.corpora.tables import read_table
from pellucid.files import read_jsonl
from pellucid.pipeline.examples import write_examples
from pellucid.pipeline.outcome import only
from pellucid.selfexplain.api import SelfExplainClassifier
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import parse_examples

SHOWN = 4


def run(
    *, classifier: Path, files: list[Path], quotable: list[Path], verify: int, data_seed: int, examples: Path
) -> None:
    """`quotable` has the test texts if the data set is the user's own, which the report may quote."""
    model = SelfExplainClassifier.load(classifier)
    if quotable:
        rows = read_jsonl(quotable[0], LabelledText)
    else:
        rows = read_table(only(files, "test.tsv"), LabelledText)
        # Concepts quote training sentences, and a report must not quote a corpus. These come from the sample.
        parsed = parse_examples(model.parser, read_table(only(files, "train.tsv"), LabelledText))
        config = model.store.config
        model.store = ConceptStore.build(parsed, model.backbone, config.settings, config.max_tokens)
    shown = seeded_subset(rows, SHOWN, data_seed)
    results = model.classify_many([row.text for row in shown], verify=verify, verify_shown=True)
    # The sample's labels are no true answer for a classifier of questions, say.
    golds = [row.label if quotable or row.label in model.config.labels else None for row in shown]
    write_examples(examples, zip(results, golds, strict=True))
