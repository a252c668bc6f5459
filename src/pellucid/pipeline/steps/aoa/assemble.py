"""Put the reader, the language models and their weights into one model that can be moved."""

from pathlib import Path

from pellucid.aoa.api import AoAConfig, AoAReader
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.reader import Reader
from pellucid.files import read_json


def run(*, books: str, word_type: str, reader: Path, ngrams: Path, weights: Path, n_best: int, system: Path) -> None:
    tuned = read_json(weights, dict[str, dict[str, float]])["reranked"]
    config = AoAConfig(trained_on=f"{books}/{word_type}", n_best=n_best, weights=tuned)
    AoAReader(Reader.load(reader), LanguageModels(ngrams), config).save(system)
