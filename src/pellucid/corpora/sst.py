"""The Stanford Sentiment Treebank: a tree for each sentence, with a sentiment from 0 to 4 on every node."""

from pathlib import Path

from pellucid.corpora.examples import LabelledText
from pellucid.corpora.treebanks import read_tree_file
from pellucid.errors import InputError
from pellucid.text.spans import ScoredSpan, Span
from pellucid.text.trees import Tree
from pellucid.text.words import plain_form

SENTIMENTS = {"0": "very negative", "1": "negative", "2": "neutral", "3": "positive", "4": "very positive"}


def read_sst5(path: Path) -> list[LabelledText]:
    """Whole sentences by the sentiment of their root."""
    return [LabelledText(_text(tree), SENTIMENTS[_sentiment(tree, path)]) for tree in read_tree_file(path)]


def read_sst2(path: Path) -> list[LabelledText]:
    """Whole sentences by the polarity of their root, without the neutral ones."""
    rows = read_sst5(path)
    return [LabelledText(row.text, row.label.removeprefix("very ")) for row in rows if row.label != "neutral"]


def read_sst_phrases(path: Path) -> dict[str, list[ScoredSpan]]:
    """Every node of each sentence, by the sentence's text. Scores run from -2 (very negative) to 2."""

    def nodes(tree: Tree, start: int) -> list[ScoredSpan]:
        text = _text(tree)
        found = [Span(text, start, start + len(text)).scored(int(_sentiment(tree, path)) - 2)]
        for child in tree.children:
            if isinstance(child, Tree):
                below = nodes(child, start)
                found += below
                start = below[0].end + 1
        return found

    return {_text(tree): nodes(tree, 0) for tree in read_tree_file(path)}


def _text(tree: Tree) -> str:
    return " ".join(map(plain_form, tree.words())).replace("\xa0", " ")


def _sentiment(tree: Tree, path: Path) -> str:
    if tree.label not in SENTIMENTS:
        raise InputError(f"{path}: {_text(tree)!r} has the label {tree.label!r}, and not a sentiment from 0 to 4.")
    return tree.label
