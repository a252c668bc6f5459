import pytest

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.tables import read_table
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import ConceptSettings, SelfExplainSettings
from pellucid.selfexplain.train import train_classifier
from pellucid.training.backbones import load_encoder
from pellucid.training.settings import TrainingSettings


@pytest.fixture(scope="session")
def examples(root, chart_parser):
    rows = read_table(root / "data/sample/reviews/train.tsv", LabelledText)[:32]
    parses = chart_parser.parse([row.text for row in rows])
    return [ParsedExample(parse, row.label) for parse, row in zip(parses, rows, strict=True)]


@pytest.fixture(scope="session")
def train(examples, tiny_encoder, chart_parser):
    def train(epochs, rows=examples):
        backbone = load_encoder(tiny_encoder)
        classifier, _ = train_classifier(
            backbone,
            ConceptStore.build(rows, backbone, ConceptSettings()),
            rows,
            rows,
            parser=ParserSettings(),
            settings=SelfExplainSettings(refresh_steps=5),
            training=TrainingSettings(epochs=epochs, batch_size=8, learning_rate=0.01, evaluations=1),
            seed=0,
        )
        classifier.parser = chart_parser
        return classifier

    return train


@pytest.fixture(scope="session")
def classifier(train):
    return train(epochs=12)
