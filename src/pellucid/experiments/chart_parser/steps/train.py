"""Retrain the chart parser on MASC and GUM, and parse GUM's test documents with it and its baselines."""

from collections import Counter, defaultdict
from pathlib import Path

from pellucid.corpora.treebanks import read_treebank
from pellucid.files import write_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.parsing.evaluate import bracket_counts, phrases_of, right_branching
from pellucid.parsing.settings import ChartSettings
from pellucid.parsing.train import train_parser
from pellucid.pipeline.outcome import Outcome, matching
from pellucid.pipeline.predictions import Prediction, Predictions, timed
from pellucid.text.trees import ParsedSentence
from pellucid.training.settings import TrainingSettings

CREDIT = (
    "The MASC treebank (American National Corpus project: Ide, Suderman, Baker, Passonneau, Fellbaum) and the "
    "CC BY genres of GUM (Amir Zeldes and Georgetown University annotators)."
)


def run(
    *,
    files: list[Path],
    backbone: str,
    model: ChartSettings,
    training: TrainingSettings,
    seed: int,
    parser: Path,
    test: Path,
    phrases: Path,
    tags: Path,
) -> Outcome:
    def read(pattern: str) -> list[ParsedSentence]:
        return [tree for path in matching(files, pattern) for tree in read_treebank(path)]

    train = read("gum/train/*.ptb") + read("masc/*.mrg")
    trained, history = train_parser(
        load_encoder(backbone),
        train,
        read("gum/dev/*.ptb"),
        settings=model,
        training=training,
        credit=CREDIT,
        seed=seed,
    )
    trained.save(parser)

    gold = read("gum/test/*.ptb")
    write_jsonl(test, gold)
    parsed = trained.parse_words([tree.words for tree in gold])

    def bracket(system: str, trees: list[ParsedSentence]) -> Predictions:
        rows = enumerate(zip(trees, bracket_counts(trees, gold).tolist(), strict=True))
        return Predictions(system, [Prediction(n, phrases_of(tree), {"unlabelled_f1": f1}) for n, (tree, f1) in rows])

    def commonest_tags() -> Predictions:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for tree in train:
            for word, tag in zip(tree.words, tree.tags, strict=True):
                seen[word][tag] += 1
        commonest = {word: counts.most_common(1)[0][0] for word, counts in seen.items()}
        return Predictions.of("commonest_tag", [commonest.get(word, "NN") for tree in gold for word in tree.words])

    branching = timed(bracket, "right_branching", [right_branching(tree.words) for tree in gold])
    write_jsonl(phrases, [branching, bracket("chart", parsed)])
    write_jsonl(tags, [timed(commonest_tags), Predictions.of("chart", [tag for tree in parsed for tag in tree.tags])])
    return Outcome(history, {"backbone": trained.origin})
