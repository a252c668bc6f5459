"""Models for the commands and the page."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pellucid import PostHocClassifier, SelfExplainClassifier


def quieten_libraries() -> None:
    """Of what they print while a model loads, only a download's progress is of use."""
    from huggingface_hub.utils import enable_progress_bars  # type: ignore[attr-defined]
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging

    logging.set_verbosity_error()
    hub_logging.set_verbosity_error()
    logging.disable_progress_bar()
    if sys.stderr.isatty():
        enable_progress_bars()


def load_classifier(model: str) -> "SelfExplainClassifier | PostHocClassifier":
    from pellucid import PostHocClassifier, SelfExplainClassifier
    from pellucid.models.saving import is_saved

    return SelfExplainClassifier.load(model) if is_saved(Path(model)) else PostHocClassifier.load(model)
