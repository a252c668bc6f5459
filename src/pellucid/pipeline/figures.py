"""The report's figures share a look, and are the same file each time they are drawn."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

BLUE, GREY = "#1558b0", "#566170"
STYLE = {"font.size": 9, "axes.titlesize": 9, "svg.hashsalt": "pellucid", "svg.fonttype": "none"}
STYLE |= {"text.parse_math": False}  # A name with dollar signs stays text


@contextmanager
def drawn(path: Path, height: float, width: float = 10) -> Iterator[Figure]:
    """A figure of this size in inches, by default as wide as the report. It is saved when the block ends."""
    with rc_context(STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def embedded(figure: Path) -> str:
    """An address that holds the image itself, so that a page stands alone."""
    return f"data:image/svg+xml;base64,{b64encode(figure.read_bytes()).decode()}"
