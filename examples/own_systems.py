"""A small method of each kind that `own_systems` takes. Copy one, and change it.

To put all five in the tables, the report and MLflow, set these keys of params.yaml:

selfexplain:
  own_systems:
    occlusion: {function: "examples.own_systems:occlusion", settings: {blank: "..."}}
rcmd:
  own_systems:
    trigrams: "examples.own_systems:character_overlap"
    trigram_links: {function: "examples.own_systems:link_by_characters", kind: aligner, settings: {threshold: 0.2}}
focus:
  own_systems:
    rare_words: "examples.own_systems:rare_words"
aoa:
  own_systems:
    neighbours: "examples.own_systems:same_neighbours"
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from pellucid import Span


def occlusion(
    text: str, phrases: list[Span], probability: Callable[[list[str]], list[float]], blank: str
) -> list[float]:
    """A ranking of phrases: how far the predicted label's probability falls when the phrase is blanked out."""
    whole, *blanked = probability([text, *(text[: phrase.start] + blank + text[phrase.end :] for phrase in phrases)])
    return [whole - value for value in blanked]


def character_overlap(a: str, b: str, size: int = 3) -> float:
    """A pair scorer: the Jaccard index of the two texts' runs of characters."""
    left, right = (
        {text[n : n + size] for n in range(len(text) - size + 1)} for text in (f" {a} ".lower(), f" {b} ".lower())
    )
    return len(left & right) / max(len(left | right), 1)


def link_by_characters(a_chunks: list[str], b_chunks: list[str], threshold: float) -> list[tuple[int, int]]:
    """An aligner: each chunk is linked to the most similar one of the other text, if that is similar enough."""
    links = []
    for i, chunk in enumerate(a_chunks):
        score, j = max((character_overlap(chunk, other), j) for j, other in enumerate(b_chunks))
        if score >= threshold:
            links.append((i, j))
    return links


def rare_words(source: str, target: str, sentences: list[Span]) -> list[float]:
    """An attribution: each word shared with the target counts, and for less the more often the source has it."""
    counts, wanted = Counter(_words(source)), sorted(set(_words(target)))
    return [sum(1 / counts[word] for word in wanted if word in _words(sentence.text)) for sentence in sentences]


def same_neighbours(document: str, query: str, candidates: list[str]) -> list[float]:
    """A cloze scorer: how often the document has the candidate beside one of the blank's two neighbours."""
    words, asked = document.lower().split(), ["", *query.lower().split(), ""]
    blank, pairs = asked.index("xxxxx"), Counter(pairwise(words))
    return [pairs[asked[blank - 1], word.lower()] + pairs[word.lower(), asked[blank + 1]] for word in candidates]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
