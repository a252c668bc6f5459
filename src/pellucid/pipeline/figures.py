"""The report's figures share a look, and are the same file each time they are drawn."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

BLUE, GREY = "#1558b0", "#566170"
STYLE = {"font.size": 9, "axes.titlesize": 9, "svg.hashsalt": "pellucid", "svg.fonttype": "none"}


@contextmanager
def drawn(path: Path, height: float) -> Iterator[Figure]:
    """A figure as wide as the report and `height` inches tall, saved when the block ends."""
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(10, height), layout="constrained")
        yield figure
        figure.savefig(path, metadata={"Date": None, "Creator": None})
