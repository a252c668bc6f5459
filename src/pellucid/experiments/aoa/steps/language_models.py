"""Cluster the training books' words, and estimate the global and word-class models."""

from pathlib import Path

from pellucid.aoa.features import LanguageModels
from pellucid.aoa.settings import LanguageModelSettings, WordClassSettings
from pellucid.corpora.books import Book
from pellucid.files import read_jsonl
from pellucid.pipeline.outcome import Outcome


def run(
    *, train: Path, language_models: LanguageModelSettings, word_classes: WordClassSettings, ngrams: Path
) -> Outcome:
    sentences = [sentence for book in read_jsonl(train, Book) for sentence in book.sentences]
    _, estimators = LanguageModels.estimate(sentences, ngrams, language_models, word_classes)
    return Outcome(notes={"estimator": " and ".join(estimators), "words": sum(map(len, sentences))})
