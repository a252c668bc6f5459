"""Files of bracketed trees, such as MASC and GUM."""

from pathlib import Path

from pellucid.errors import InputError
from pellucid.files import read_text
from pellucid.text.trees import ParsedSentence, Tree, flatten, read_trees
from pellucid.text.words import plain_form


def read_tree_file(path: Path) -> list[Tree]:
    text = read_text(path)
    try:
        return list(read_trees(text))
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def read_treebank(path: Path) -> list[ParsedSentence]:
    """A Penn-style file's sentences, less those that are only a transcription mark."""
    return [
        ParsedSentence([plain_form(word) for word in sentence.words], sentence.tags, sentence.constituents)
        for sentence in map(flatten, read_tree_file(path))
        if sentence.words
    ]
