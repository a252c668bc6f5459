"""Save the first seed's generator where people load it, with its vectors and offset, beside its highlights."""

import shutil
from pathlib import Path

from pellucid.files import read_json
from pellucid.focus.generator import Generator


def run(*, base: Path, vectors: Path, offset: Path, highlighted: Path, generator: Path, highlights: Path) -> None:
    model = Generator.load(base)
    model.load_vectors(vectors)
    model.attention_offset = read_json(offset, float)
    model.save(generator)
    shutil.copy(highlighted, highlights)
