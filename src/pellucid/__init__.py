"""Text models that show their evidence."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pellucid.aoa.api import AoAReader
    from pellucid.focus.api import FocusGenerator
    from pellucid.focus.settings import FocusSettings
    from pellucid.rcmd.api import RCMDScorer
    from pellucid.rcmd.settings import AlignmentSettings, TransportSettings
    from pellucid.selfexplain.api import SelfExplainClassifier
    from pellucid.text.spans import Span

__all__ = [
    "AlignmentSettings",
    "AoAReader",
    "FocusGenerator",
    "FocusSettings",
    "RCMDScorer",
    "SelfExplainClassifier",
    "Span",
    "TransportSettings",
]

_MODULES = {
    "AlignmentSettings": "rcmd.settings",
    "AoAReader": "aoa.api",
    "FocusGenerator": "focus.api",
    "FocusSettings": "focus.settings",
    "RCMDScorer": "rcmd.api",
    "SelfExplainClassifier": "selfexplain.api",
    "Span": "text.spans",
    "TransportSettings": "rcmd.settings",
}


def __getattr__(name: str) -> object:
    # Importing torch takes seconds, which the Snakefile and the light steps should not pay.
    if name not in _MODULES:
        raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
    return getattr(import_module(f"pellucid.{_MODULES[name]}"), name)
