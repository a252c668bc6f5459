"""Save the generator that users load: the fine-tuned model with its vectors and its attention offset."""

from pathlib import Path

from pellucid.files import read_json
from pellucid.focus.api import FocusGenerator


def run(*, base: Path, vectors: Path, offset: Path, generator: Path) -> None:
    model = FocusGenerator.load(base)
    model.load_vectors(vectors)
    model.attention_offset = read_json(offset, float)
    model.save(generator)
