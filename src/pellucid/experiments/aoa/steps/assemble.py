"""Put the first seed's readers, the language models and their weights into one model that can be moved."""

from pathlib import Path

from pellucid.aoa.api import AoAConfig, AoAReader, PretrainedConfig
from pellucid.aoa.features import LanguageModels
from pellucid.aoa.reader import Reader
from pellucid.aoa.reranking import Weights
from pellucid.aoa.settings import PretrainedSettings
from pellucid.files import read_json


def run(
    *,
    dataset: str,
    word_type: str,
    readers: list[Path],
    ngrams: Path,
    tuned: Path,
    n_best: int,
    pretrained: PretrainedSettings,
    system: Path,
) -> None:
    weights, name = read_json(tuned, dict[str, Weights]), "ensemble_reranked" if len(readers) > 1 else "reranked"
    extended = weights.get(f"{name}_with_pretrained")
    config = AoAConfig(
        trained_on=f"{dataset}/{word_type}",
        n_best=n_best,
        weights=weights[name],
        pretrained=PretrainedConfig(settings=pretrained, weights=extended) if extended else None,
    )
    AoAReader(list(map(Reader.load, readers)), LanguageModels(ngrams), config).save(system)
