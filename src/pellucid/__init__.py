"""Text models that show their evidence."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pellucid.aoa.api import AoAReader
    from pellucid.focus.api import FocusGenerator
    from pellucid.rcmd.api import RCMDScorer
    from pellucid.selfexplain.api import SelfExplainClassifier

__all__ = ["AoAReader", "FocusGenerator", "RCMDScorer", "SelfExplainClassifier"]

_PAPERS = {
    "AoAReader": "aoa",
    "FocusGenerator": "focus",
    "RCMDScorer": "rcmd",
    "SelfExplainClassifier": "selfexplain",
}


def __getattr__(name: str) -> object:
    # Importing torch takes seconds, which the Snakefile and the light steps should not pay.
    if name not in _PAPERS:
        raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
    return getattr(import_module(f"pellucid.{_PAPERS[name]}.api"), name)
