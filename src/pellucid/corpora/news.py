"""CNN/DailyMail's articles and summaries, and people's labels of the sentences behind a summary."""

from dataclasses import dataclass
from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import read_json
from pellucid.text.spans import Span


@dataclass(frozen=True)
class Article:
    id: str
    text: str
    summary: list[str]
    """Its sentences."""


@dataclass(frozen=True)
class SourcedSummary:
    """A summary or one of its sentences, and the sentences of the article that people marked as its sources."""

    article_id: str
    split: str
    text: str
    sentences: list[Span]
    sources: list[Span]
    summary: str


@dataclass(frozen=True)
class _ArticleRow:
    id: str
    article: str
    reference: str


@dataclass(frozen=True)
class _Sentence:
    pos: tuple[int, int]


@dataclass(frozen=True)
class _SourceSumRow:
    original_id: str
    split: str
    document: str
    annotations: list[_Sentence]
    gen_summary: str
    rel_sent_positions: list[int]
    """Counted from 1."""


@dataclass(frozen=True)
class _HighlightRow:
    article_splits: list[str]
    summary: str
    highlight_split_index: list[int]
    split: str


def read_official_articles(path: Path) -> list[Article]:
    """A Parquet file of version 3.0.0."""
    import pyarrow
    from pyarrow import parquet

    try:
        batches = parquet.ParquetFile(path).iter_batches(1024, columns=["id", "article", "highlights"])
        return [
            _article(row["id"], row["article"], row["highlights"]) for batch in batches for row in batch.to_pylist()
        ]
    except (pyarrow.ArrowException, KeyError) as error:
        raise InputError(f"{path} is not a Parquet file with the columns id, article and highlights: {error}") from None


def read_highlighted_articles(path: Path) -> list[SourcedSummary]:
    """The paper's file has each article cut at its full stops, which it lost. They are put back."""
    rows = []
    for number, row in enumerate(read_json(path, list[_HighlightRow]), start=1):
        if any(not 0 <= place < len(row.article_splits) for place in row.highlight_split_index):
            raise InputError(f"{path}, row {number}: {row.highlight_split_index} are not all among its sentences.")
        text, sentences = "", {}
        for place, piece in enumerate(row.article_splits):
            if piece.strip():
                start = len(text) + bool(text)
                text += " " * bool(text) + _tidy(piece)
                sentences[place] = Span.of(text, start, len(text))
        sources = [sentences[place] for place in sorted(sentences.keys() & set(row.highlight_split_index))]
        summary = " ".join(_article("", text, row.summary).summary)
        rows.append(SourcedSummary(str(number), row.split, text, list(sentences.values()), sources, summary))
    return rows


def read_articles(path: Path) -> list[Article]:
    """A file of numbered rows, each with its summary."""
    return [_article(row.id, row.article, row.reference) for row in read_json(path, dict[str, _ArticleRow]).values()]


def read_paired_articles(articles: Path, summaries: Path) -> list[Article]:
    """Two files, each by the articles' ids."""
    texts, written = (read_json(path, dict[str, str]) for path in (articles, summaries))
    if missing := texts.keys() - written.keys():
        raise InputError(f"{summaries} has no summary of the article {min(missing)}.")
    return [_article(id_, text, written[id_]) for id_, text in texts.items()]


def read_sourcesum(path: Path) -> list[SourcedSummary]:
    rows = []
    for number, row in enumerate(read_json(path, list[_SourceSumRow]), start=1):
        sentences = [Span.of(row.document, *sentence.pos) for sentence in row.annotations]
        if any(not 1 <= place <= len(sentences) for place in row.rel_sent_positions):
            raise InputError(f"{path}, row {number}: {row.rel_sent_positions} are not all among its sentences.")
        sources = [sentences[place - 1] for place in row.rel_sent_positions]
        rows.append(
            SourcedSummary(row.original_id, row.split, row.document, sentences, sources, _tidy(row.gen_summary))
        )
    return rows


def _article(id_: str, text: str, summary: str) -> Article:
    return Article(id_, text, [_tidy(line) for line in summary.split("\n") if line.strip()])


def _tidy(sentence: str) -> str:
    """The files end a summary's sentence with " ." or with nothing."""
    bare = sentence.strip().removesuffix(" .")
    return bare if bare.endswith((".", "!", "?")) else f"{bare}."
