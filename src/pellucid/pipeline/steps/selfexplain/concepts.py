"""Build the concept store that training starts from."""

from pathlib import Path

from pellucid.files import read_jsonl
from pellucid.models.backbones import load_encoder
from pellucid.pipeline.outcome import Outcome
from pellucid.selfexplain.concepts import ConceptStore
from pellucid.selfexplain.phrases import ParsedExample
from pellucid.selfexplain.settings import ConceptSettings


def run(*, train: Path, backbone: str, concepts: ConceptSettings, max_tokens: int, store: Path) -> Outcome:
    built = ConceptStore.build(read_jsonl(train, ParsedExample), load_encoder(backbone), concepts, max_tokens)
    built.save(store)
    return Outcome(notes={"concepts": len(built.concepts)})
