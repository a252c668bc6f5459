"""The chart parser beside its baselines, on GUM's test documents."""

from pathlib import Path

from pellucid.experiments.chart_parser.params import ChartParserParams
from pellucid.files import read_jsonl
from pellucid.parsing.evaluate import bracket_f1, phrases_of
from pellucid.pipeline.captions import Caption
from pellucid.pipeline.declarations import Entry, Experiment, Item, Metric, System, Task, per_seed
from pellucid.pipeline.schema import Setup
from pellucid.pipeline.statistics import PERCENT, of_sums
from pellucid.text.trees import ParsedSentence

KEYS = ("backbone", "model", "training", "devices")
"""Those of params.yaml that define the parser."""

F1 = Metric(
    "unlabelled_f1",
    "Unlabelled F1",
    "Of the phrases' spans, without punctuation, single words and whole sentences.",
    statistic=of_sums(bracket_f1),
    limits=PERCENT,
)
TAG_ACCURACY = Metric(
    "tag_accuracy",
    "Tag accuracy",
    "The percentage of words that get the right tag.",
    terms=lambda item, prediction: prediction.output == item.gold,
    limits=PERCENT,
)


def declare(setup: Setup[ChartParserParams]) -> Experiment:
    """No claim rests on it, so it has one seed."""
    parts = per_seed(setup.seeds[:1], model=f"{setup.folder}/model/pellucid.json")
    chart = System(
        "chart", "Chart parser", "Span scores on a frozen encoder.", "addition", setup.settings(*KEYS), parts
    )
    right = System("right_branching", "Right branching", "Every suffix is a phrase.", "baseline")
    commonest = System("commonest_tag", "Commonest tag", "Each word's commonest tag in training.", "baseline")
    trees, phrases, tags = (f"{setup.folder}/{name}.jsonl" for name in ("test", "phrases", "tags"))
    data = Caption("GUM", "The test documents. Their trees are themselves a parser's output.")
    parsers, taggers = [Entry(right, phrases), Entry(chart, phrases)], [Entry(commonest, tags), Entry(chart, tags)]
    tasks = [
        Task("phrases", "Parsing", "gum", [F1], parsers, trees, _sentences, data=data),
        Task("tags", "Tagging", "gum", [TAG_ACCURACY], taggers, trees, _words, data=data),
    ]
    return Experiment(setup.paper, tasks)


def _sentences(path: Path) -> list[Item]:
    return [Item(n, " ".join(tree.words), phrases_of(tree)) for n, tree in enumerate(read_jsonl(path, ParsedSentence))]


def _words(path: Path) -> list[Item]:
    """The words of a sentence are resampled together."""
    trees = enumerate(read_jsonl(path, ParsedSentence))
    return [Item(n, word, tag) for n, tree in trees for word, tag in zip(tree.words, tree.tags, strict=True)]
