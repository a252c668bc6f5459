"""The generator for a step."""

from pathlib import Path

from pellucid.focus.api import FocusGenerator


def load_generator(folder: Path, memory_mb: float) -> FocusGenerator:
    generator = FocusGenerator.load(folder)
    generator.memory_mb = memory_mb
    return generator
