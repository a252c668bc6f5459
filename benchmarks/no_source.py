"""Choosing the fall in log odds below which a claim has no source, and scoring it beside word overlap.

Each claim is attributed to its own text, and to one on another subject. The claims are SourceSum's summary sentences,
and XQuAD's short answers after their questions.
"""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.inputs import SEED, corpus_file
from benchmarks.timing import Figure
from pellucid import FocusGenerator
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.news import read_sourcesum
from pellucid.corpora.xquad import read_xquad
from pellucid.focus.claims import MIN_FALL, fall_in_log_odds
from pellucid.models.backbones import SMALL_GENERATOR
from pellucid.rcmd.baselines import word_overlap
from pellucid.text.sentences import split_sentences

SIZE = 60


class Row(NamedTuple):
    subject: str
    source: str
    prompt: str
    claim: str


def run() -> Iterator[Figure]:
    generator = FocusGenerator.load(SMALL_GENERATOR)

    def fall(row: Row) -> float:
        claims = generator.attribute(row.source, row.claim, prompt=row.prompt).claims
        return max(fall_in_log_odds(claim.log_probability, claim.sentences[0].score) for claim in claims)

    def overlap(row: Row) -> float:
        return max(word_overlap(sentence.text, row.claim) for sentence in split_sentences(row.source))

    for system, score, grid in [
        ("loo", fall, np.arange(0, 10, 0.5)),
        ("word_overlap", overlap, np.arange(0, 0.5, 0.01)),
    ]:
        dev = [_scores(score, rows) for rows in _claims(test=False).values()]
        chosen = max(
            grid, key=lambda least: fmean(np.mean(own >= least) - np.mean(other >= least) for own, other in dev)
        )
        yield Figure(f"{2 * SIZE} dev claims", system, "best_threshold", chosen)
        for kind, rows in _claims(test=True).items():
            for source, found in zip(["their own text", "another"], _scores(score, rows), strict=True):
                traced = np.mean(found >= (MIN_FALL if score is fall else chosen))
                yield Figure(f"{SIZE} test {kind}, on {source}", system, "percent_traced", 100 * traced)


def _claims(*, test: bool) -> dict[str, list[Row]]:
    news = [row for row in read_sourcesum(corpus_file("sourcesum/cnn_reference.json")) if (row.split == "test") == test]
    answers = [
        Row(article.title, paragraph.context, asked.question, asked.answers[0].text)
        for article in read_xquad(corpus_file("xquad/xquad.en.json"))[test::2]
        for paragraph in article.paragraphs
        for asked in paragraph.qas
    ]
    summaries = [Row(row.article_id, row.text, "summarize:", row.summary) for row in news]
    return {"summary sentences": seeded_subset(summaries, SIZE, SEED), "answers": seeded_subset(answers, SIZE, SEED)}


def _scores(score: Callable[[Row], float], rows: Sequence[Row]) -> tuple[np.ndarray, np.ndarray]:
    """Each claim's on its own text, and on the next that has another subject."""
    others = [next(other for other in [*rows[n:], *rows] if other.subject != row.subject) for n, row in enumerate(rows)]
    misplaced = [row._replace(source=other.source) for row, other in zip(rows, others, strict=True)]
    return np.array(list(map(score, rows))), np.array(list(map(score, misplaced)))
