"""The real texts and the trained models that the benchmarks share."""

import random
from pathlib import Path

from pellucid.aoa.questions import build_questions
from pellucid.aoa.settings import QuestionSettings
from pellucid.corpora.books import TaggedBook, read_cbt_books
from pellucid.corpora.catalogue import read_catalogue
from pellucid.corpora.cloze import Question
from pellucid.corpora.download import Source, download
from pellucid.corpora.examples import seeded_subset
from pellucid.corpora.hotpotqa import HotpotQuestion, read_hotpotqa
from pellucid.corpora.news import read_sourcesum
from pellucid.corpora.personachat import read_highlights
from pellucid.corpora.sst import read_sst5
from pellucid.corpora.sts import read_stsb
from pellucid.corpora.xquad import read_xquad
from pellucid.focus.examples import FocusExample, dialogue_example

CORPORA = Path("data/downloads/cpu")
CLASSIFIER = Path("results/cpu/selfexplain/sst2/model")
GENERATOR = Path("results/sample/focus/sample_dialogues/model")
READER = Path("results/sample/aoa/sample_stories/common_nouns/model")
LANGUAGES = ("en", "zh", "hi", "ar", "th")
SEED = 1


def corpus_file(path: str) -> Path:
    """A file of the catalogue, downloaded if it is not there yet."""
    (entry,) = (entry for entry in read_catalogue(Path("data/catalogue.tsv")) if entry.path == path)
    if not (CORPORA / path).exists():
        download([Source(path, entry.sha256, entry.url)], [CORPORA / path])
    return CORPORA / path


def hotpot_questions(count: int | None) -> list[HotpotQuestion]:
    """Of the second half. Rules and settings were chosen on the first."""
    return seeded_subset(read_hotpotqa(corpus_file("hotpotqa/hotpotqa_dev_500.jsonl"))[250:], count, SEED)


def paragraphs(language: str) -> list[str]:
    articles = read_xquad(corpus_file(f"xquad/xquad.{language}.json"))
    return [paragraph.context for article in articles for paragraph in article.paragraphs]


def reviews(count: int | None, splits: tuple[str, ...] = ("test",)) -> list[str]:
    texts = [row.text for split in splits for row in read_sst5(CORPORA / f"sst/{split}.txt")]
    return seeded_subset(texts, count, SEED)


def sts_pairs() -> list[tuple[str, str]]:
    return [(pair.a, pair.b) for pair in read_stsb(corpus_file("stsb/sts-test.csv"))]


def sts_scores() -> list[float]:
    return [pair.score for pair in read_stsb(corpus_file("stsb/sts-test.csv"))]


def dialogues(count: int) -> list[FocusExample]:
    """Take one response to each context, so that no two examples share a pass of the encoder."""
    turns = read_highlights(CORPORA / "personachat_highlight/persona_highlight.json", "dev")[::2]
    return [dialogue_example(turn, 3) for turn in seeded_subset(turns, count, SEED)]


def articles(count: int) -> list[FocusExample]:
    """Take one sentence of each article's summary, so that no two examples share a pass of the encoder."""
    rows = {row.article_id: row for row in read_sourcesum(CORPORA / "sourcesum/cnn_reference.json")}
    chosen = seeded_subset(list(rows.values()), count, SEED)
    return [FocusExample(row.text, row.summary, row.sentences, row.sources, "summarize:") for row in chosen]


def questions(count: int) -> list[Question]:
    from pellucid.parsing.backends import load_parser

    book = max(read_cbt_books(CORPORA / "cbt/cbt_valid.txt"), key=lambda candidate: len(candidate.sentences))
    sentences = book.sentences[:3000]
    tagged = TaggedBook(book.title, sentences, load_parser().tag(sentences))
    built = build_questions(tagged, "common_nouns", QuestionSettings(), random.Random(SEED))
    return seeded_subset(list(built), count, SEED)
