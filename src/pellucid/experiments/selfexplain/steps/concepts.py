"""Build the concept store that training starts from."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import ConceptSettings
from pellucid.selfexplain.train import first_store


def run(*, train: Path, backbone: str, concepts: ConceptSettings, max_tokens: int, store: Path) -> Outcome:
    built = first_store(load_encoder(backbone), read_jsonl(train, ParsedExample), concepts, max_tokens)
    built.save(store)
    return Outcome(notes={"concepts": len(built.concepts)})
