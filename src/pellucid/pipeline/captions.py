"""What things are called for people, where the tables have code names."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

from pellucid.pipeline.nesting import flatten

BACKBONES = {
    "all-MiniLM-L6-v2": "MiniLM",
    "all-mpnet-base-v2": "MPNet",
    "bart-base": "BART-base",
    "bert-base-uncased": "BERT-base",
    "distilbert-base-uncased": "DistilBERT",
    "roberta-base": "RoBERTa-base",
    "xlnet-base-cased": "XLNet-base",
}


class Caption(NamedTuple):
    title: str
    about: str = ""

    def of_split(self, split: str) -> "Caption":
        """A data set's own title stands for its test items."""
        return self if split == "test" else Caption(f"{self.title} (dev)", f"{self.about} These are its dev items.")


def backbone_title(backbone: str) -> str:
    name = PurePath(backbone.partition("@")[0]).name
    return BACKBONES.get(name, name)


def in_sentence(title: str) -> str:
    """Without its first capital, unless its first word is a name such as SelfExplain or ROUGE-1."""
    return title[0].lower() + title[1:] if re.match(r"(?!Spearman)[A-Z][a-z-]+(\W|$)", title) else title


def counted(number: float, noun: str) -> str:
    return f"one {noun}" if number == 1 else f"{number:,g} {noun}s"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def describe_changes(variant: Mapping[str, Any], base: Mapping[str, Any], wordings: Mapping[str, str]) -> str:
    """How a variant's settings differ, such as "K = 10", so that a title stays true when params.yaml is edited.

    A wording is looked up by `key=value`, and then by the key alone. It has a place for the value.
    """
    before, changes = flatten(base), []
    for key, value in flatten(variant).items():
        if value != before.get(key):
            shown = f"{value:g}" if isinstance(value, float) else value if isinstance(value, str) else json.dumps(value)
            plain = f"{key.replace('.', ' ').replace('_', ' ')} = {{}}"
            changes.append(wordings.get(f"{key}={shown}", wordings.get(key, plain)).format(shown))
    return listed(changes) or "unchanged"
