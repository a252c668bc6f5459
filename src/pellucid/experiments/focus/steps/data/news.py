"""CNN/DailyMail, with SourceSum's highlights."""

from collections import defaultdict
from pathlib import Path

from pellucid.corpora.news import SourcedSummary, read_articles, read_paired_articles, read_sourcesum
from pellucid.experiments.focus.steps.data.splits import Contexts, SplitExamples, write_splits
from pellucid.focus.baselines import content_words
from pellucid.focus.examples import FocusExample, HeldOutExample, summary_examples
from pellucid.pipeline.outcome import Outcome, Splits, matching, only

OPENING = 200
"""Articles that agree in this many first characters are copies."""


def run(
    *,
    files: list[Path],
    article_words: int,
    train_size: int | None,
    dev_contexts: int | None,
    test_contexts: int | None,
    data_seed: int,
    examples: Splits,
) -> Outcome:
    return write_splits(news(files, article_words), (train_size, dev_contexts, test_contexts), data_seed, examples)


def news(files: list[Path], article_words: int) -> SplitExamples:
    """Every split of CNN/DailyMail is training material, less SourceSum's articles. Its first two splits are dev."""
    labelled = read_sourcesum(only(files, "cnn_reference.json"))
    articles = read_paired_articles(
        only(files, "cnn_train_articles.json"), only(files, "cnn_train_human_responses.json")
    )
    articles += [article for path in matching(files, "cnndm_*.json") for article in read_articles(path)]
    seen = {key for row in labelled for key in (row.article_id, row.text[:OPENING])}
    train = []
    for article in articles:
        keys = [article.id, article.text[:OPENING]]
        if seen.isdisjoint(keys) and (kept := list(filter(_supported, summary_examples(article, article_words)))):
            train.append(kept)
        seen.update(keys)

    def contexts(rows: list[SourcedSummary]) -> Contexts:
        by_article = defaultdict(list)
        for row in rows:
            by_article[row.article_id].append(HeldOutExample(row.text, row.summary, row.sentences, row.sources))
        return list(by_article.values())

    dev, test = ([row for row in labelled if (row.split == "test") == held] for held in (False, True))
    return train, contexts(dev), contexts(test)


def _supported(example: FocusExample) -> bool:
    """Whether half of the target's words are in the source. Cutting an article takes some targets' facts away."""
    wanted = set(content_words(example.target))
    return 2 * len(wanted.intersection(content_words(example.source))) >= len(wanted)
