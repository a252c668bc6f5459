"""Retrain the chart parser on MASC and GUM, and score it on GUM's test documents."""

from collections import Counter, defaultdict
from pathlib import Path

from pellucid.corpora.treebanks import read_treebank
from pellucid.models.backbones import load_encoder
from pellucid.parsing.evaluate import bracket_counts, bracket_f1, right_branching
from pellucid.parsing.settings import ChartSettings
from pellucid.parsing.train import train_parser
from pellucid.pipeline.outcome import Outcome, matching
from pellucid.pipeline.scoring import Scorer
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
    data_seed: int,
    resamples: int,
    parser: Path,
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

    test = read("gum/test/*.ptb")
    predicted = trained.parse_words([tree.words for tree in test])
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for tree in train:
        for word, tag in zip(tree.words, tree.tags, strict=True):
            seen[word][tag] += 1
    commonest = {word: tags.most_common(1)[0][0] for word, tags in seen.items()}
    tagged = {
        "commonest_tag": [commonest.get(word, "NN") for tree in test for word in tree.words],
        "chart": [tag for tree in predicted for tag in tree.tags],
    }
    gold_tags = [tag for tree in test for tag in tree.tags]
    by_sentence = Scorer("gum", resamples, data_seed)
    by_word = Scorer("gum", resamples, data_seed, [row for row, tree in enumerate(test) for _ in tree.words])
    scores = [
        by_sentence.score(system, "unlabelled_f1", bracket_counts(trees, test), bracket_f1)
        for system, trees in [
            ("right_branching", [right_branching(tree.words) for tree in test]),
            ("chart", predicted),
        ]
    ]
    scores += [
        by_word.score(system, "tag_accuracy", [tag == gold for tag, gold in zip(tags, gold_tags, strict=True)])
        for system, tags in tagged.items()
    ]
    return Outcome(scores, history, {"backbone": trained.origin})
