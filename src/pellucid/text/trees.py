"""Constituency trees, and their bracket notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pellucid.errors import InputError

# Only ASCII white space separates tokens: SST has no-break spaces inside them.
_TOKEN = re.compile(r"[()]|[^() \t\r\n]+")


@dataclass(frozen=True)
class Tree:
    """A labelled node. A word's node has the word as its only child, and its tag as the label."""

    label: str
    children: "tuple[Tree | str, ...]"

    def words(self) -> list[str]:
        return [word for child in self.children for word in ([child] if isinstance(child, str) else child.words())]


class Constituent(NamedTuple):
    """A phrase over `words[start:end]`."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class ParsedSentence:
    """A tree as its words, their Penn tags, and its phrases with each parent before its children."""

    words: list[str]
    tags: list[str]
    constituents: list[Constituent]


def read_trees(text: str) -> Iterator[Tree]:
    """Read consecutive bracketed trees, such as `(NP (DT a) (NN cat))`."""
    stack: list[list[Tree | str]] = []
    for match in _TOKEN.finditer(text):
        token = match.group()
        if token == "(":
            stack.append([])
        elif not stack:
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(f"line {line}: {token!r} stands outside any tree")
        elif token == ")":
            parts = stack.pop()
            label = str(parts.pop(0)) if parts and isinstance(parts[0], str) else ""
            tree = Tree(label, tuple(parts))
            if stack:
                stack[-1].append(tree)
            else:
                yield tree
        else:
            stack[-1].append(token)
    if stack:
        raise InputError("the last tree is not closed")


def flatten(tree: Tree) -> ParsedSentence:
    """Drop the root wrapper, traces, transcription marks and function tags. A unary chain keeps its top."""
    words: list[str] = []
    tags: list[str] = []
    labels: dict[tuple[int, int], str] = {}

    def visit(node: Tree) -> None:
        if node.label in ("-NONE-", "CODE", "SU"):
            return
        start = len(words)
        for child in node.children:
            if isinstance(child, str):
                words.append(child)
                tags.append(node.label)
            else:
                visit(child)
        is_phrase = any(isinstance(child, Tree) for child in node.children)
        if is_phrase and len(words) > start and node.label not in ("", "ROOT", "TOP"):
            labels[start, len(words)] = re.split(r"(?<=.)[-=]", node.label)[0]

    visit(tree)
    spans = sorted(labels, key=lambda span: (span[0], -span[1]))
    return ParsedSentence(words, tags, [Constituent(labels[span], *span) for span in spans])
