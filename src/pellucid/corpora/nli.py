"""Natural language inference in four layouts, and the triplets that it yields."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pellucid.corpora.examples import Triplet
from pellucid.corpora.tables import read_columns
from pellucid.errors import InputError
from pellucid.files import read_jsonl, read_lines, read_text


@dataclass(frozen=True)
class Inference:
    premise: str
    hypothesis: str
    label: str
    """`entailment`, `neutral` or `contradiction`, or just the first letter."""


def read_snli(folder: Path, split: str) -> list[Inference]:
    """SentEval's layout: premises, hypotheses and labels in three parallel files."""
    columns = [read_lines(folder / f"{name}.{split}") for name in ("s1", "s2", "labels")]
    return [Inference(*(cell.strip() for cell in row)) for row in zip(*columns, strict=True)]


def read_counterfactual_snli(path: Path) -> list[Inference]:
    """Tabs with a header, and quoted as CSV is."""
    return [Inference(*row) for row in csv.reader(read_lines(path)[1:], delimiter="\t")]


def read_wiki_nli(path: Path) -> list[Inference]:
    return read_jsonl(path, Inference)


def read_xnli(path: Path) -> list[Inference]:
    """Tabs with no header and no quoting."""
    return [Inference(*cells[:3]) for _, cells in read_columns(path, 3)]


def read_simcse_triplets(path: Path) -> list[Triplet]:
    """A CSV file with the columns sent0, sent1 and hard_neg."""
    header, *rows = list(csv.reader(io.StringIO(read_text(path)))) or [[]]
    if header != ["sent0", "sent1", "hard_neg"] or any(len(row) != 3 for row in rows):
        raise InputError(f"{path} should have the three columns sent0, sent1 and hard_neg.")
    return [Triplet(*row) for row in rows]


def sentence_key(sentence: str) -> str:
    """Equal for copies of a sentence that differ only in case, spacing or punctuation."""
    return re.sub(r"\W", "", sentence.lower())


def build_triplets(inferences: Iterable[Inference]) -> list[Triplet]:
    """Pair each premise's entailments with its contradictions, so that each is used at least once."""
    premises: dict[str, str] = {}
    hypotheses: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for row in inferences:
        key = sentence_key(row.premise)
        premises.setdefault(key, row.premise)
        hypotheses[key, row.label[:1]].setdefault(sentence_key(row.hypothesis), row.hypothesis)
    triplets = []
    for key, premise in premises.items():
        entailed, contradicted = (list(hypotheses[key, label].values()) for label in "ec")
        if entailed and contradicted:
            triplets += [
                Triplet(premise, entailed[n % len(entailed)], contradicted[n % len(contradicted)])
                for n in range(max(len(entailed), len(contradicted)))
            ]
    return triplets


def without_sentences(triplets: Iterable[Triplet], held_out: Iterable[str]) -> list[Triplet]:
    """Drop the triplets that share a sentence with the evaluation data, as SNLI's captions can."""
    keys = set(map(sentence_key, held_out))
    return [row for row in triplets if keys.isdisjoint(map(sentence_key, (row.a, row.b, row.negative)))]
