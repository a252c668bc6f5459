"""All of CNN/DailyMail's training articles, with the paper's own highlights. A target is a whole summary."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pellucid.corpora.catalogue import check_rows
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.news import Article, read_highlighted_articles, read_official_articles
from pellucid.experiments.focus.steps.data.splits import write_splits
from pellucid.focus.examples import HeldOutExample, summary_examples
from pellucid.pipeline.outcome import Outcome, Splits, matching, only

OPENING = 200
"""Articles that agree in this many first letters and digits are copies."""


def run(
    *,
    files: list[Path],
    article_words: int,
    train_size: int | None,
    dev_contexts: int | None,
    test_contexts: int | None,
    data_seed: int,
    examples: Splits,
    published_rows: Mapping[str, int] = {},
) -> Outcome:
    shards = matching(files, "train-*.parquet")
    articles = [article for path in shards for article in read_official_articles(path)]
    check_rows({"train": len(articles)}, published_rows, shards[0].parent)
    labelled = read_highlighted_articles(only(files, "dailymail_highlight.json"))
    held_out = {_opening(row.text) for row in labelled}
    unseen = [article for article in articles if article.summary and _opening(article.text) not in held_out]
    train = [
        summary_examples(_whole(article), article_words) for article in seeded_subset(unseen, train_size, data_seed)
    ]

    contexts: dict[bool, dict[str, list[HeldOutExample]]] = {False: defaultdict(list), True: defaultdict(list)}
    for row in labelled:
        contexts[row.split == "test"][row.text].append(
            HeldOutExample(row.text, row.summary, row.sentences, row.sources)
        )
    dev, test = (list(by_article.values()) for by_article in contexts.values())
    return write_splits((train, dev, test), (None, dev_contexts, test_contexts), data_seed, examples)


def _whole(article: Article) -> Article:
    return replace(article, summary=[" ".join(article.summary)])


def _opening(text: str) -> str:
    """The highlights' copy of an article has lost some of its stops and spaces."""
    return re.sub(r"\W", "", text[: 2 * OPENING])[:OPENING]
