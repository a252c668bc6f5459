"""Keeping other libraries' messages off the terminal."""

import sys
import warnings


def quieten_libraries() -> None:
    """Of what they print while a model loads, only a download's progress is of use. Their warnings are not."""
    from huggingface_hub.utils import enable_progress_bars  # type: ignore[attr-defined]
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging

    if not sys.warnoptions:  # `python -W default` or PYTHONWARNINGS shows them
        warnings.simplefilter("ignore")
    logging.set_verbosity_error()
    hub_logging.set_verbosity_error()
    logging.disable_progress_bar()
    if sys.stderr.isatty():
        enable_progress_bars()
