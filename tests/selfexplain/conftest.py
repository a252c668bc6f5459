import pytest

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.tables import read_table
from pellucid.models.backbones import load_encoder
from pellucid.parsing.settings import ParserSettings
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.deletion.teaching import teach_deletion
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import ConceptSettings, DeletionHeadSettings, SelfExplainSettings
from pellucid.selfexplain.train import train_classifier
from pellucid.training.settings import TrainingSettings


@pytest.fixture(scope="session")
def examples(root, chart_parser):
    rows = read_table(root / "data/sample/reviews/train.tsv", LabelledText)[:32]
    parses = chart_parser.parse([row.text for row in rows])
    return [ParsedExample(parse, row.label) for parse, row in zip(parses, rows, strict=True)]


@pytest.fixture(scope="session")
def train(examples, tiny_encoder, chart_parser):
    def train(epochs, rows=examples, encoder=tiny_encoder, **settings):
        backbone = load_encoder(encoder)
        classifier, _ = train_classifier(
            backbone,
            ConceptStore.build(rows, backbone, ConceptSettings(), 96),
            rows,
            rows,
            parser=ParserSettings(),
            settings=SelfExplainSettings(refresh_steps=5, layer_rate_factor=2, **settings),
            training=TrainingSettings(epochs=epochs, batch_size=8, learning_rate=0.01, evaluations=1),
            seed=0,
        )
        classifier.parser = chart_parser
        return classifier

    return train


@pytest.fixture(scope="session")
def teach(examples):
    def teach(classifier, epochs, parses=tuple(example.parse for example in examples)):
        training = TrainingSettings(epochs=epochs, batch_size=8, learning_rate=0.01, evaluations=1)
        settings = DeletionHeadSettings(hidden_size=32, dropout=0)
        teach_deletion(classifier, parses, parses[:4], deletions=20, settings=settings, training=training, seed=0)
        return classifier

    return teach


@pytest.fixture(scope="session")
def classifier(train, teach):
    return teach(train(epochs=12), epochs=2)
