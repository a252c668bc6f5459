"""The generator for a step."""

from pathlib import Path

from pellucid.focus.generator import Generator


def load_generator(folder: Path, memory_mb: float) -> Generator:
    generator = Generator.load(folder)
    generator.memory_mb = memory_mb
    return generator
