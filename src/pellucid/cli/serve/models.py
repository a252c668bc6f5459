"""The models that the page offers. It can ask for no others."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from pellucid import AoAReader, FocusGenerator, PostHocClassifier, RCMDScorer, SelfExplainClassifier
from pellucid.errors import InputError
from pellucid.models.backbones import SMALL_CHAT_MODEL, SMALL_ENCODER, SMALL_GENERATOR
from pellucid.models.saving import is_saved, saved_kind
from pellucid.parsing.backends import load_parser

KINDS = {
    "classify": "selfexplain",
    "compare": "rcmd",
    "attribute": "focus",
    "steer": "focus",
    "answer": "aoa",
    "parse": "parser",
}
LOADERS: dict[str, Callable[[str], Any]] = {
    "selfexplain": lambda name: (SelfExplainClassifier if is_saved(Path(name)) else PostHocClassifier).load(name),
    "rcmd": RCMDScorer.load,
    "focus": FocusGenerator.load,
    "aoa": AoAReader.load,
    "parser": lambda _: load_parser(),
}
PRETRAINED = {
    "selfexplain": ["distilbert/distilbert-base-uncased-finetuned-sst-2-english"],
    "rcmd": [SMALL_ENCODER],
    "focus": [SMALL_GENERATOR, SMALL_CHAT_MODEL],
    "aoa": [],
    "parser": ["chart"],
}
"""Offered after the user's own, and downloaded only if they are used."""

MAX_DEPTH = 6
NOT_SEARCHED = {"node_modules", "site-packages", "provenance", "systems", "fine_tuned", "keyword_model"}
"""The last four hold the pipeline's notes and its rival systems."""


class Models:
    def __init__(self, folders: Sequence[Path], named: Sequence[str]) -> None:
        """Each of `named` is VERB=NAME."""
        if missing := [folder for folder in folders if not folder.is_dir()]:
            raise InputError(f"There is no folder {missing[0]} to look for models in.")
        self._folders, self._named = folders, [given.partition("=")[::2] for given in named]
        for verb, name in self._named:
            if verb not in KINDS or verb == "parse" or not name:
                raise InputError("--model takes a verb and a name, such as attribute=facebook/bart-large-cnn.")
        self._load = lru_cache(maxsize=3)(lambda kind, name: LOADERS[kind](name))
        self.find()

    def find(self) -> dict[str, list[str]]:
        """By verb. Looks again, so that a model that has just been trained is there after a reload."""
        found = [saved for folder in self._folders for saved in _saved_under(folder)]
        found = [*((KINDS[verb], name) for verb, name in self._named), *found]
        self._offered = {
            verb: list(dict.fromkeys([*(name for its_kind, name in found if its_kind == kind), *PRETRAINED[kind]]))
            for verb, kind in KINDS.items()
        }
        return self._offered

    def get(self, verb: str, name: str) -> Any:
        if name not in self._offered[verb]:
            raise InputError(f"{name!r} is not among the models for {verb}. Reload the page.")
        return self._load(KINDS[verb], name)


def _saved_under(top: Path) -> Iterator[tuple[str, str]]:
    for name, inner, _ in os.walk(top):
        folder = Path(name)
        if is_saved(folder):
            with suppress(InputError):
                yield saved_kind(folder), str(folder)
        searched = not is_saved(folder) and len(folder.relative_to(top).parts) < MAX_DEPTH
        if "model" in inner:  # The pipeline's model is its first seed's, and the seeds' own folders lie beside it
            inner[:] = [name for name in inner if not re.fullmatch(r"seed_\d+", name)]
        inner[:] = sorted(name for name in inner if searched and name[0] != "." and name not in NOT_SEARCHED)
