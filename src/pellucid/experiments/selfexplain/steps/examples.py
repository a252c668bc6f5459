"""Explain a few of the sample's reviews, for the report."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText, seeded_subset
from pellucid.corpora.tables import read_table
from pellucid.files import read_jsonl, write_jsonl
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
        rows = seeded_subset(read_jsonl(quotable[0], LabelledText), SHOWN, data_seed)
        write_jsonl(examples, model.classify_many([row.text for row in rows], verify=verify))
        return
    # Concepts quote training sentences, and a report must not quote a corpus. These come from the sample.
    train = read_table(only(files, "train.tsv"), LabelledText)
    parsed = parse_examples(model.parser, train)
    config = model.store.config
    model.store = ConceptStore.build(parsed, model.backbone, config.settings, config.max_tokens)
    shown = seeded_subset(read_table(only(files, "test.tsv"), LabelledText), SHOWN, data_seed)
    write_jsonl(examples, model.classify_many([row.text for row in shown], verify=verify))
