"""Text models that show their evidence."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pellucid.aoa.api import AoAReader
    from pellucid.aoa.asking import make_question
    from pellucid.aoa.recipe import fit_reader
    from pellucid.corpora.user_files.books import read_book
    from pellucid.focus.api import FocusGenerator
    from pellucid.focus.recipe import fit_generator
    from pellucid.focus.settings import FocusSettings
    from pellucid.rcmd.api import RCMDScorer
    from pellucid.rcmd.recipe import fit_scorer
    from pellucid.rcmd.settings import AlignmentSettings, TransportSettings
    from pellucid.selfexplain.api import SelfExplainClassifier
    from pellucid.selfexplain.estimator import SelfExplainEstimator
    from pellucid.selfexplain.evaluation import evaluate_classifier
    from pellucid.selfexplain.post_hoc import PostHocClassifier
    from pellucid.selfexplain.recipe import fit_classifier
    from pellucid.text.spans import Span

if sys.platform == "darwin":  # Torch reads this as it loads, and then leaves to the CPU what Apple's GPU cannot do
    os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")

WORKFLOW = str(Path(__file__).parent / "experiments" / "workflow.smk")
"""The pipeline's rules, for a Snakefile to include."""

__all__ = [
    "WORKFLOW",
    "AlignmentSettings",
    "AoAReader",
    "FocusGenerator",
    "FocusSettings",
    "PostHocClassifier",
    "RCMDScorer",
    "SelfExplainClassifier",
    "SelfExplainEstimator",
    "Span",
    "TransportSettings",
    "evaluate_classifier",
    "fit_classifier",
    "fit_generator",
    "fit_reader",
    "fit_scorer",
    "make_question",
    "read_book",
]

_MODULES = {
    "AlignmentSettings": "rcmd.settings",
    "AoAReader": "aoa.api",
    "FocusGenerator": "focus.api",
    "FocusSettings": "focus.settings",
    "RCMDScorer": "rcmd.api",
    "SelfExplainClassifier": "selfexplain.api",
    "SelfExplainEstimator": "selfexplain.estimator",
    "evaluate_classifier": "selfexplain.evaluation",
    "Span": "text.spans",
    "TransportSettings": "rcmd.settings",
    "PostHocClassifier": "selfexplain.post_hoc",
    "fit_classifier": "selfexplain.recipe",
    "fit_scorer": "rcmd.recipe",
    "fit_generator": "focus.recipe",
    "fit_reader": "aoa.recipe",
    "make_question": "aoa.asking",
    "read_book": "corpora.user_files.books",
}


def __getattr__(name: str) -> object:
    # Importing torch takes seconds, which the Snakefile and the light steps should not pay.
    if name not in _MODULES:
        raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
    return getattr(import_module(f"pellucid.{_MODULES[name]}"), name)
