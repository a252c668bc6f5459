"""The models that the page offers. It can ask for no others."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from pellucid.calls import KINDS, LOADERS
from pellucid.errors import InputError
from pellucid.files import MANIFEST
from pellucid.models.backbones import SMALL_CHAT_MODEL, SMALL_ENCODER, SMALL_GENERATOR
from pellucid.models.saving import is_saved, saved_kind
from pellucid.text.results import Precision

PRETRAINED = {
    "selfexplain": ["distilbert/distilbert-base-uncased-finetuned-sst-2-english"],
    "rcmd": [SMALL_ENCODER],
    "focus": [SMALL_GENERATOR, SMALL_CHAT_MODEL],
    "aoa": [],
    "parser": ["chart"],
}
"""Offered after the user's own, and downloaded only if they are used."""

MOST_LOADED = 4
MAX_DEPTH = 6
NOT_SEARCHED = {"node_modules", "site-packages", "provenance", "systems", "fine_tuned", "keyword_model"}
"""The last four hold the pipeline's notes and its rival systems."""


class Models:
    def __init__(self, folders: Sequence[Path], named: Sequence[str], precision: Precision = "exact") -> None:
        """Each of `named` is VERB=NAME."""
        if missing := [folder for folder in folders if not folder.is_dir()]:
            raise InputError(f"There is no folder {missing[0]} to look for models in.")
        self._folders, self._named = folders, [given.partition("=")[::2] for given in named]
        for verb, name in self._named:
            if verb not in KINDS or verb == "parse" or not name:
                raise InputError("--model takes a verb and a name, such as attribute=facebook/bart-large-cnn.")
        self._loaded: dict[object, Any] = {}
        self._loading, self._precision = Lock(), precision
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
        """Models load one at a time, as transformers needs. Meanwhile, those that are loaded can be used."""
        if name not in self._offered[verb] and name not in self.find()[verb]:
            raise InputError(f"{name!r} is not among the models for {verb}. Reload the page.")
        # Each verb has its own copy, as a generator's calls take turns. A model that was trained again is a new one.
        key = verb, name, is_saved(Path(name)) and Path(name, MANIFEST).stat().st_mtime_ns
        if (model := self._loaded.get(key)) is None:
            with self._loading:
                model = self._loaded.get(key) or LOADERS[KINDS[verb]](name, precision=self._precision)
                self._use(key, model)
        self._use(key, model)
        return model

    def _use(self, key: object, model: Any) -> None:
        """The model that has gone longest unused makes room."""
        others = [item for item in self._loaded.items() if item[0] != key]
        self._loaded = dict([*others, (key, model)][-MOST_LOADED:])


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
